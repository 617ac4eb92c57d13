import { create } from "zustand";
import { NO_TRACE_FILE } from "../../../formats/import/trace-file.ts";
import { askToPersist } from "../../../storage/database.ts";
import { explain } from "../../kit/explain.ts";
import { WorkerClient } from "../../kit/worker-client.ts";
import { whileBusy } from "../../queries.ts";
import { emptyStatus, type ImportStatus } from "./import-status.ts";
import type { Filing, ImportApi, NamedFile } from "./import.worker.ts";

export interface ImportJob {
  status: ImportStatus;
  state: "working" | "done" | "cancelled";
  failure: string | null;
}

/** The import outlives the screen that started it. */
export const useImportJob = create<{ job: ImportJob | null }>(() => ({ job: null }));

const importer = new WorkerClient<ImportApi>(
  () => new Worker(new URL("./import.worker.ts", import.meta.url), { type: "module" }),
);
let abort = new AbortController();

export function cancelImport(): void {
  abort.abort();
}

function update(change: Partial<ImportJob>): void {
  useImportJob.setState(({ job }) => ({ job: job && { ...job, ...change } }));
}

export async function startImport(files: NamedFile[], filing: Filing): Promise<void> {
  useImportJob.setState({ job: { status: emptyStatus(), state: "working", failure: null } });
  const { signal } = (abort = new AbortController());
  void askToPersist();
  try {
    if (files.length === 0) throw new Error(NO_TRACE_FILE);
    const worker = importer.ask({ signal, onProgress: (status: ImportStatus) => update({ status }) });
    update({ state: "done", status: await whileBusy(worker.importFiles(files, filing)) });
  } catch (error) {
    update(signal.aborted ? { state: "cancelled" } : { state: "done", failure: explain(error) });
  }
}
