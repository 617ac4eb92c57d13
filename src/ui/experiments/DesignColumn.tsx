import { Link } from "wouter";
import { SIMULATED_REACTS } from "../../course/experiments/experiment.ts";
import { scenarioOf } from "../../course/experiments/plan.ts";
import type { Scenario } from "../../course/scenarios/scenario.ts";
import { plural } from "../../run/words.ts";
import { Button } from "../kit/Button.tsx";
import { Card } from "../kit/Card.tsx";
import { Options, Select, TextInput } from "../kit/Controls.tsx";
import { Cluster, Disclosure } from "../kit/Layout.tsx";
import { Failure, Hint } from "../kit/Text.tsx";
import { useAction } from "../kit/use-action.ts";
import { useIsSimulated } from "../models/model-choice.ts";
import { ModelCard } from "../models/ModelCard.tsx";
import { changeDraft } from "../playground/draft.ts";
import { ScenarioCard } from "../playground/ScenarioCard.tsx";
import { navigate, runPath, setParam } from "../routing.ts";
import { CheckFields } from "../scenarios/CheckFields.tsx";
import { ToolAccess } from "../scenarios/ToolAccess.tsx";
import { startExperiment } from "./experiment-job.ts";
import { Outlay } from "./Outlay.tsx";
import type { Designing } from "./use-design.ts";
import { VariantsCard } from "./VariantsCard.tsx";

const RUN_COUNTS = [1, 3, 5, 10, 20, 50];

/** What to start from, what to vary, and how often to run it. */
export function DesignColumn({ isFixed, ...designing }: Designing & { isFixed: boolean }) {
  const { design, form, onChange } = designing;
  const isSimulated = useIsSimulated();
  const { act, error, isPending } = useAction();
  const needsRealModel =
    isSimulated && (typeof design.start.scenario !== "string" || design.start.request !== undefined);
  const counts = [...new Set([...RUN_COUNTS, form.runsEach])].toSorted((a, b) => a - b);
  return (
    <>
      {isFixed ? <StartCard {...designing} /> : <ScenarioCard onChoose={choose} />}
      <ModelCard seed={design.seed} onSeed={(seed) => changeDraft({ seed })} />
      <VariantsCard {...designing} />
      <Card title="Runs of each" label="Start">
        <Select
          aria-label="Runs of each"
          value={String(form.runsEach)}
          onChange={(to) => onChange({ runsEach: Number(to) })}
        >
          <Options of={counts.map(String)} />
        </Select>
        <TextInput
          aria-label="Name"
          placeholder="A name, if you like"
          value={form.name}
          onChange={(name) => onChange({ name })}
        />
        {isSimulated ? (
          <Hint>
            {needsRealModel ? "This needs a real model. Choose one under Model." : SIMULATED_REACTS}
          </Hint>
        ) : (
          <Outlay design={design} />
        )}
        <Cluster>
          <Button
            look="primary"
            disabled={needsRealModel || isPending}
            onClick={() => act(() => startExperiment(design))}
          >
            Start {plural(design.variants.length * form.runsEach, "run")}
          </Button>
        </Cluster>
        <Failure error={error} />
      </Card>
    </>
  );
}

function choose(scenario: Scenario): void {
  changeDraft({ scenario });
  setParam("scenario", scenario.id);
}

/** The start of an experiment that is stored, or that begins in a stored run. */
function StartCard({ design: { start }, onChange, isCopy }: Designing) {
  const { scenario: own, from } = start;
  const scenario = scenarioOf(start);
  const another = (
    <Button look="link" onClick={() => navigate("/experiments")}>
      Choose another
    </Button>
  );
  return (
    <Card title="Scenario" label="Scenario settings" aside={another}>
      <b>{scenario.title}</b>
      {from ? (
        <Hint>
          Each run starts {from.call > 0 ? `after call ${from.call}` : "at the beginning"} of{" "}
          <Link href={runPath(from.runId)}>a stored run</Link>.{" "}
          {typeof own !== "string" &&
            own.tools.some((tool) => tool.isRecorded) &&
            "Tools answer from the recording."}
        </Hint>
      ) : (
        typeof own !== "string" && !isCopy && <Link href={`/scenarios/${own.id}`}>Edit</Link>
      )}
      {isCopy && typeof own !== "string" && (
        <Disclosure
          summary={own.check.type === "none" ? "Add a check of the answer" : "The check of the answer"}
        >
          <CheckFields value={own.check} onChange={(check) => onChange({ check })} />
        </Disclosure>
      )}
      <ToolAccess scenario={scenario} />
    </Card>
  );
}
