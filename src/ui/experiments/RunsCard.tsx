import { SIMULATED_REACTS } from "../../course/experiments/experiment.ts";
import { plural } from "../../run/words.ts";
import { Button } from "../kit/Button.tsx";
import { Card } from "../kit/Card.tsx";
import { Options, Select, TextInput } from "../kit/Controls.tsx";
import { Cluster } from "../kit/Layout.tsx";
import { Failure, Hint } from "../kit/Text.tsx";
import { useAction } from "../kit/use-action.ts";
import { useIsSimulated } from "../models/model-choice.ts";
import { startExperiment, useExperimentJob } from "./experiment-job.ts";
import { Outlay } from "./Outlay.tsx";
import type { Designing } from "./use-design.ts";

const RUN_COUNTS = [1, 3, 5, 10, 20, 50];

/** How often to run each variant, what that can cost, and the button that starts it. */
export function RunsCard({ design, form, onChange }: Designing) {
  const isBusy = useExperimentJob(({ running }) => Boolean(running));
  const isSimulated = useIsSimulated();
  const { act, error, isPending } = useAction();
  const needsRealModel =
    isSimulated && (typeof design.start.scenario !== "string" || design.start.request !== undefined);
  const counts = [...new Set([...RUN_COUNTS, form.runsEach])].toSorted((a, b) => a - b);
  return (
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
        <Hint>{needsRealModel ? "This needs a real model. Choose one under Model." : SIMULATED_REACTS}</Hint>
      ) : (
        <Outlay design={design} />
      )}
      <Cluster>
        <Button
          look="primary"
          disabled={needsRealModel || isPending || isBusy}
          onClick={() => act(() => startExperiment(design))}
        >
          Start {plural(design.variants.length * form.runsEach, "run")}
        </Button>
      </Cluster>
      <Failure error={error} />
    </Card>
  );
}
