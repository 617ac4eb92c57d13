/** Runs on a real model. They ship with the app, and load only when asked for. */
import { Cpu } from "lucide-react";
import { Button } from "../kit/Button.tsx";
import { Card } from "../kit/Card.tsx";
import { Failure, Hint } from "../kit/Text.tsx";
import { useAction } from "../kit/use-action.ts";
import { collectionPath, navigate, runPath } from "../routing.ts";

export const REAL_RUNS = "Real runs on SmolLM3";

/** Stores them as a collection. Doing it again adds only those that are missing. */
async function loadRealRuns(): Promise<void> {
  const [response, { startImport }] = await Promise.all([
    fetch(new URL("./real-runs.json", import.meta.url)).catch(() => undefined),
    import("./import/import-job.ts"),
  ]);
  if (!response?.ok)
    throw new Error("The real runs could not be downloaded. Check the connection, and try again.");
  await startImport([{ name: REAL_RUNS, file: await response.blob() }], {
    collection: REAL_RUNS,
    isTyped: false,
  });
}

interface RealRunsButtonProps {
  screen?: "runs" | "loops";
  runId?: string;
  onDone?: (() => void) | undefined;
}

/** Imports the bundled real runs, then opens them on `screen`, or opens the run `runId` if one is given. */
export function RealRunsButton({ screen = "runs", runId, onDone }: RealRunsButtonProps) {
  const { act, error, isPending } = useAction(onDone);
  async function open() {
    await loadRealRuns();
    navigate(runId ? runPath(runId) : collectionPath(screen, REAL_RUNS));
  }
  return (
    <>
      <Button disabled={isPending} onClick={() => act(open)}>
        <Cpu size={14} /> {runId ? "See the real run" : "See real runs"}
      </Button>
      <Failure error={error} />
    </>
  );
}

export function AboutRealRuns() {
  return (
    <Card title="About these runs">
      <Hint>
        SmolLM3-3B, a small open model, made these eight runs. Each was run once, and none is edited or left
        out. The invoice task was chosen because it loops. Nothing was billed: costs are at a typical hosted
        price.
      </Hint>
    </Card>
  );
}
