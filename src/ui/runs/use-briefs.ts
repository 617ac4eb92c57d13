import { useEffect, useMemo } from "react";
import { create } from "zustand";
import type { Brief } from "../../analysis/survey.ts";
import type { RunRow } from "../../storage/run-row.ts";
import { refOf } from "../../storage/runs.ts";
import { loopsWorker } from "../loops/loops-worker.ts";
import { useImportJob } from "./import/import-job.ts";
import type { LogRow } from "./run-log.ts";

interface Briefs {
  briefs: ReadonlyMap<string, Brief>;
  share: number;
  problem?: Error;
}

/** A cache that outlives the screen, so that the table is complete at once after Back from a run. */
const useFound = create<Briefs>(() => ({ briefs: new Map(), share: 1 }));

function keep({ share, briefs }: Briefs): void {
  useFound.setState((now) => ({ briefs: new Map([...now.briefs, ...briefs]), share, problem: undefined }));
}

/** The rows, each with its brief once the worker has it. */
export function useBriefs(listed: readonly RunRow[]) {
  const { briefs, share, problem } = useFound();
  const isImporting = useImportJob(({ job }) => job?.state === "working");

  useEffect(() => loopsWorker.hold(), []);
  useEffect(() => {
    // An import needs the processor more, and changes the list every few seconds.
    if (isImporting || listed.length === 0) return undefined;
    const asking = new AbortController();
    loopsWorker
      .ask({ signal: asking.signal, onProgress: keep })
      .brief(listed.filter(({ state }) => !state).map(refOf))
      .then(keep)
      .catch((error: Error) => asking.signal.aborted || useFound.setState({ problem: error }));
    return () => asking.abort();
  }, [listed, isImporting]);

  const rows = useMemo(
    () => listed.map((row): LogRow => ({ brief: briefs.get(row.id), ...row })),
    [listed, briefs],
  );
  return { rows, briefs, share, problem };
}
