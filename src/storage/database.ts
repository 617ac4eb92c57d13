import { Dexie, type Table } from "dexie";
import type { OwnScenario } from "../course/scenarios/own/own-scenario.ts";
import type { RunEvent } from "../run/events.ts";
import type { JsonObject } from "../run/json.ts";
import { upgradeHeader } from "../run/run.ts";
import type { RunRow } from "./run-row.ts";

/** The events of one step. One packed row writes several times faster than a row for each event. */
interface ChunkRow {
  runId: string;
  /** The position in the run of its first event. */
  from: number;
  events: RunEvent[];
}

// TanStack Query is the cache. With its own, Dexie would wake a live query only when its result changed.
export const db = new Dexie("loopscope", { cache: "disabled" }) as Dexie & {
  runs: Table<RunRow, string>;
  chunks: Table<ChunkRow, [string, number]>;
  /** Real spending by local day. It is kept apart from the runs, so deleting them refunds nothing. */
  spending: Table<{ day: string; usd: number }, string>;
  scenarios: Table<OwnScenario, string>;
  trash: Table<{ id: string; deletedAtMs: number; undoId?: string; row: RunRow }, string>;
  policies: Table<{ name: string; file: JsonObject }, string>;
};

db.version(1).stores({
  runs: "id, parentRunId, imported.digest, imported.lineage",
  chunks: "[runId+from]",
  spending: "day",
  scenarios: "id",
  policies: "name",
  trash: "id, deletedAtMs",
});

// Rows are upgraded as they are read, since a tab that still runs version 0.1.0 can write one at any time.
db.runs.hook("reading", (row) => row && upgradeHeader(row, Boolean(row.outcome)));

/** A run's chunks that begin at `from` or later, and before `until`. */
export function chunksOf(runId: string, from = 0, until = Infinity) {
  return db.chunks.where("[runId+from]").between([runId, from], [runId, until]);
}

/** Asks the browser not to clear the database when space runs short. It may refuse, and plain HTTP cannot ask. */
export async function askToPersist(): Promise<void> {
  await navigator.storage?.persist().catch(() => false);
}
