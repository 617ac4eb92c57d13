import type { Experiment } from "../../course/experiments/experiment.ts";
import { startExport, type ExportFormatName } from "../../formats/export/formats.ts";
import type { ExportOptions } from "../../formats/export/judged-run.ts";
import type { Spending } from "../../formats/export/loopscope.ts";
import type { Run } from "../../run/run.ts";
import { loadSaved } from "../../storage/backup.ts";
import { loadRun } from "../../storage/runs.ts";
import { serve, type Job } from "../kit/worker-server.ts";

export interface ExportJob extends ExportOptions {
  format: ExportFormatName;
  /** A run that is on screen comes whole, since it may not have been saved. Any other comes as its id. */
  runs: (Run | string)[];
  /** For a backup, which also gets the saved policies and own scenarios. */
  spending?: Spending;
  /** The one that these runs belong to. */
  experiment?: Experiment;
}

const LOAD_BATCH = 50;

async function write(
  { format, runs: wanted, spending, experiment, ...options }: ExportJob,
  onProgress: (share: number) => void,
) {
  const writer = startExport(format, options);
  // Text goes into blobs as it comes, since the browser can keep those on disk.
  const parts: Blob[] = [];
  let damaged = 0;
  for (let from = 0; from < wanted.length; from += LOAD_BATCH) {
    const batch = wanted
      .slice(from, from + LOAD_BATCH)
      .map(async (run) => (typeof run === "string" ? loadRun(run) : run));
    for (const loaded of await Promise.allSettled(batch)) {
      try {
        if (loaded.status === "rejected") throw loaded.reason;
        parts.push(new Blob(writer.add(loaded.value)));
      } catch {
        damaged += 1;
      }
    }
    onProgress(from / wanted.length);
  }
  const { text, extension, mediaType } = writer.end(
    options.isBackup ? { ...(await loadSaved()), spending } : experiment ? { experiments: [experiment] } : {},
  );
  return { file: new Blob([...parts, text], { type: mediaType }), extension, damaged };
}

const apiFor = ({ report }: Job) => ({ write: (job: ExportJob) => write(job, report) });

export type ExportApi = ReturnType<typeof apiFor>;

serve(apiFor);
