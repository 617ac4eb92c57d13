import type { RunRow } from "../../storage/run-row.ts";

export type WatchedRow = RunRow & Required<Pick<RunRow, "watched">>;

/** The runs of one output folder, the latest to start first. */
export function watchedRows(all: readonly RunRow[], out: string | undefined): WatchedRow[] {
  return all
    .filter((row): row is WatchedRow => row.watched !== undefined && row.watched.out === out)
    .map((row) => ({ row, startMs: startMsOf(row) }))
    .toSorted((a, b) => b.startMs - a.startMs)
    .map(({ row }) => row);
}

export function startMsOf({ startedAt, storedAtMs }: RunRow): number {
  return startedAt ? Date.parse(startedAt) : storedAtMs;
}
