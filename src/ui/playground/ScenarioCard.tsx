import { HEALTHY_SCENARIOS, findScenario, RUNAWAY_SCENARIOS } from "../../scenarios/catalogue.ts";
import { Button } from "../kit/Button.tsx";
import { Card } from "../kit/Card.tsx";
import { Field, Select, TextArea } from "../kit/Controls.tsx";
import { Hint } from "../kit/Text.tsx";
import { useDraft } from "./draft.ts";
import { goTo } from "./link.ts";
import { useModelChoice } from "./model-choice.ts";

const GROUPS = { "Runs that go wrong": RUNAWAY_SCENARIOS, "Healthy work": HEALTHY_SCENARIOS };

export function ScenarioCard() {
  const { scenario, request } = useDraft();
  const isSimulated = useModelChoice(({ engine }) => engine === "simulated");
  const isOwnTask = request !== undefined;

  const toggle = (
    <Button
      look="link"
      onClick={() => useDraft.setState({ request: isOwnTask ? undefined : scenario.request })}
    >
      {isOwnTask ? "Use the scenario's task" : "Type your own task"}
    </Button>
  );
  return (
    <Card title="Scenario" label="Scenario settings" aside={toggle}>
      <Select
        aria-label="Scenario"
        value={scenario.id}
        onChange={(id) => goTo({ scenario: findScenario(id) }, null)}
      >
        {Object.entries(GROUPS).map(([label, scenarios]) => (
          <optgroup key={label} label={label}>
            {scenarios.map(({ id, title }) => (
              <option key={id} value={id}>
                {title}
              </option>
            ))}
          </optgroup>
        ))}
      </Select>
      {isOwnTask ? (
        <>
          <Field label="Your task">
            <TextArea value={request} onChange={(text) => useDraft.setState({ request: text })} />
          </Field>
          <Hint>
            It gets this scenario's tools, and its answer is unchecked.{" "}
            {isSimulated && "It needs a real model: choose one below."}
          </Hint>
        </>
      ) : (
        <Hint>{scenario.request}</Hint>
      )}
    </Card>
  );
}
