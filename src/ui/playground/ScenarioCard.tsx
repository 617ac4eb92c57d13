import { Link } from "wouter";
import type { Scenario } from "../../course/scenarios/scenario.ts";
import { clip } from "../../run/words.ts";
import { Button } from "../kit/Button.tsx";
import { Card } from "../kit/Card.tsx";
import { Field, TextArea } from "../kit/Controls.tsx";
import { later } from "../kit/later.tsx";
import { Failure, Hint } from "../kit/Text.tsx";
import { useAction } from "../kit/use-action.ts";
import { useIsSimulated } from "../models/model-choice.ts";
import { useDraft } from "./draft.ts";
import { ScenarioSelect } from "./ScenarioSelect.tsx";

const ToolAccess = later(async () => (await import("../scenarios/ToolAccess.tsx")).ToolAccess);

async function wikipediaScenarioFor(request: string): Promise<Scenario> {
  return (await import("../scenarios/own-scenarios.ts")).createWikipediaScenario(request);
}

export function ScenarioCard({ onChoose }: { onChoose: (scenario: Scenario) => void }) {
  const { scenario, request } = useDraft();
  const isSimulated = useIsSimulated();
  const { act, error } = useAction();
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
    <Card
      title="Scenario"
      label="Scenario settings"
      aside={scenario.behaviour || isOwnTask ? toggle : <Link href={`/scenarios/${scenario.id}`}>Edit</Link>}
    >
      <ScenarioSelect onChoose={onChoose} />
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
