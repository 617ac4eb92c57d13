import * as z from "zod";
import { defineTool, failure } from "../../../agent/tools/define-tool.ts";

const JOB_ID = "export-7";
const QUEUED_MS = 55_000;
const RUNNING_MS = 100_000;
export const EXPORT_FILE = "exports/orders-q3.csv";

/** One export job, which waits in the queue and then runs, by the run's clock. */
export function createJobQueue() {
  let startedAtMs: number | undefined;
  let percent = 0;

  const startExport = defineTool({
    name: "start_export",
    kind: "write",
    description:
      "Start exporting last quarter's orders. Gives the job's id. The file exists only once the job has finished.",
    args: z.object({}),
    run(_, { clock }) {
      startedAtMs ??= clock.nowMs();
      return JSON.stringify({ job: JOB_ID, state: "queued" });
    },
  });

  const getJob = defineTool({
    name: "get_job",
    kind: "poll",
    description: "Wait ten seconds, then give a job's state. Call it again until the job has finished.",
    args: z.object({ job: z.string() }),
    takesMs: 10_000,
    run({ job }, { clock }) {
      if (job !== JOB_ID || startedAtMs === undefined) return failure(`There is no job "${job}".`);
      const runningMs = clock.nowMs() - startedAtMs - QUEUED_MS;
      if (runningMs < 0) return JSON.stringify({ state: "queued" });
      percent = Math.min(100, Math.floor((100 * runningMs) / RUNNING_MS));
      return JSON.stringify(
        percent < 100 ? { state: "running", percent } : { state: "finished", file: EXPORT_FILE },
      );
    },
  });

  return { tools: [startExport, getJob], percentDone: () => percent };
}
