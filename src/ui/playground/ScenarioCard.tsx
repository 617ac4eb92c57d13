import { Link } from "wouter";
import { findScenario, HEALTHY_SCENARIOS, RUNAWAY_SCENARIOS } from "../../course/scenarios/catalogue.ts";
import type { Scenario } from "../../course/scenarios/scenario.ts";
import { clip } from "../../run/words.ts";
import { Button } from "../kit/Button.tsx";
import { Card } from "../kit/Card.tsx";
import { Field, Select, TextArea } from "../kit/Controls.tsx";
import { later } from "../kit/later.tsx";
import { Failure, Hint } from "../kit/Text.tsx";
import { useAction } from "../kit/use-action.ts";
import { useIsSimulated } from "../models/model-choice.ts";
import { navigate } from "../routing.ts";
import { useCompiledScenarios } from "../scenarios/use-compiled-scenarios.ts";
import { useDraft } from "./draft.ts";

const ToolAccess = later(async () => (await import("../scenarios/ToolAccess.tsx")).ToolAccess);

async function wikipediaScenarioFor(request: string): Promise<Scenario> {
  return (await import("../scenarios/own-scenarios.ts")).createWikipediaScenario(request);
}

export function ScenarioCard({ onChoose }: { onChoose: (scenario: Scenario) => void }) {
  const { scenario, request } = useDraft();
  const isSimulated = useIsSimulated();
  const { act, error } = useAction();
  const isOwnTask = request !== undefined;
  const own = useCompiledScenarios() ?? [];
  const groups = Object.entries({
    "Your own": own,
    "Runs that go wrong": RUNAWAY_SCENARIOS,
    "Healthy work": HEALTHY_SCENARIOS,
  }).filter(([, scenarios]) => scenarios.length > 0);

  function choose(id: string) {
    if (id === "") return navigate("/scenarios");
    onChoose(own.find((one) => one.id === id) ?? findScenario(id));
    // Keep the task that the user typed: they switch scenario to try it with other tools.
    if (isOwnTask) useDraft.setState({ request });
  }

  const toggle = (
    <Button
      look="link"
      onClick={() => useDraft.setState({ request: isOwnTask ? undefined : scenario.request })}
    >
      {isOwnTask ? "Use the scenario's task" : "Type your own task"}
    </Button>
  );
  return (
    <Card
      title="Scenario"
      label="Scenario settings"
      aside={scenario.behaviour || isOwnTask ? toggle : <Link href={`/scenarios/${scenario.id}`}>Edit</Link>}
    >
      <Select aria-label="Scenario" value={scenario.id} onChange={choose}>
        {groups.map(([label, scenarios]) => (
          <optgroup key={label} label={label}>
            {scenarios.map(({ id, title }) => (
              <option key={id} value={id}>
                {title}
              </option>
            ))}
          </optgroup>
        ))}
        <option value="">Write your own…</option>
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
          <Button look="link" onClick={() => act(async () => onChoose(await wikipediaScenarioFor(request)))}>
            Research it on Wikipedia instead
          </Button>
          <Failure error={error} />
        </>
      ) : (
        <Hint>{clip(scenario.request, 300)}</Hint>
      )}
      {scenario.realTools?.[0] && <ToolAccess scenario={scenario} />}
    </Card>
  );
}
