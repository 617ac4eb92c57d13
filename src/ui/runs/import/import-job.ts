import { proxy, wrap } from "comlink";
import { create } from "zustand";
import { NO_TRACE_FILE } from "../../../formats/import/trace-file.ts";
import { askToPersist } from "../../../storage/database.ts";
import { explain } from "../../kit/explain.ts";
import { inWorker } from "../../kit/in-worker.ts";
import { whileBusy } from "../../queries.ts";
import { emptyStatus, type ImportStatus } from "./import-status.ts";
import type { Filing, ImportFiles, NamedFile } from "./import.worker.ts";

export interface ImportJob {
  status: ImportStatus;
  state: "working" | "done" | "cancelled";
  failure: string | null;
}

/** The import outlives the screen that started it. */
export const useImportJob = create<{ job: ImportJob | null }>(() => ({ job: null }));

let abort = new AbortController();

export function cancelImport(): void {
  abort.abort();
}

function update(change: Partial<ImportJob>): void {
  useImportJob.setState(({ job }) => ({ job: job && { ...job, ...change } }));
}

export async function startImport(files: NamedFile[], filing: Filing): Promise<void> {
  useImportJob.setState({ job: { status: emptyStatus(), state: "working", failure: null } });
  abort = new AbortController();
  void askToPersist();
  try {
    if (files.length === 0) throw new Error(NO_TRACE_FILE);
    const onStatus = proxy(
      (now: ImportStatus) => useImportJob.getState().job?.state === "working" && update({ status: now }),
    );
    const worker = new Worker(new URL("./import.worker.ts", import.meta.url), { type: "module" });
    const last = await whileBusy(
      inWorker(worker, abort.signal, () => wrap<ImportFiles>(worker)(files, filing, onStatus)),
    );
    update(last ? { state: "done", status: last } : { state: "cancelled" });
  } catch (error) {
    update({ state: "done", failure: explain(error) });
  }
}
