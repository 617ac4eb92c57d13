import { Dexie, type Table } from "dexie";
import type { Experiment } from "../course/experiments/experiment.ts";
import type { OwnScenario } from "../course/scenarios/own/own-scenario.ts";
import type { Span } from "../formats/import/spans/span.ts";
import type { RunEvent } from "../run/events.ts";
import type { JsonObject } from "../run/json.ts";
import type { Rates } from "../run/prices/price.ts";
import type { RunRow } from "./run-row.ts";

/** The events of one step. One packed row writes several times faster than a row for each event. */
interface ChunkRow {
  runId: string;
  /** The position in the run of its first event. */
  from: number;
  events: RunEvent[];
}

/** The spans that an imported run was made of. They are kept so that a later import can add the rest of its trace. */
interface SpansRow {
  runId: string;
  version: number;
  /** The fingerprint of the run made from these spans. A restored backup may put a different run under the same id. */
  fingerprint: string | undefined;
  spans: Span[];
}

// TanStack Query is the cache. With its own, Dexie would wake a live query only when its result changed.
export const db = new Dexie("loopscope", { cache: "disabled" }) as Dexie & {
  runs: Table<RunRow, string>;
  chunks: Table<ChunkRow, [string, number]>;
  /** Real spending by local day. It is kept apart from the runs, so deleting them refunds nothing. */
  spending: Table<{ day: string; usd: number }, string>;
  scenarios: Table<OwnScenario, string>;
  experiments: Table<Experiment, string>;
  trash: Table<{ id: string; deletedAtMs: number; undoId?: string; row: RunRow }, string>;
  policies: Table<{ name: string; file: JsonObject }, string>;
  spans: Table<SpansRow, string>;
  /** The user's own prices. Runs are stored without them, and priced as they are read. */
  prices: Table<Rates & { model: string }, string>;
  /** By the output folder of `loopscope watch`: the cursor of its feed up to which every change is stored. */
  feedCursors: Table<string, string>;
  /** Every watched run that was ever stored. One that is listed here and has no row was deleted, and must not come back. */
  feedRuns: Table<{ id: string }, string>;
  /** The upgrades that have yet to be finished. */
  upgrades: Table<{ from: number }, number>;
};

db.version(1).stores({
  runs: "id, parentRunId, imported.digest, imported.lineage",
  chunks: "[runId+from]",
  spending: "day",
  scenarios: "id",
  policies: "name",
  trash: "id, deletedAtMs",
});

db.version(2)
  .stores({
    experiments: "id",
    spans: "runId",
    prices: "model",
    feedCursors: "",
    feedRuns: "id",
    upgrades: "from",
  })
  .upgrade((transaction) => transaction.table("upgrades").put({ from: 1 }));

// Version 1 had other databases beside it, which its own upgrade cannot read. Every query waits for this.
db.on(
  "ready",
  async (opening) => {
    if (await opening.table("upgrades").get(1)) await (await import("./upgrade.ts")).finishUpgrade(opening);
  },
  true,
);

/** A run's chunks that begin at `from` or later, and before `until`. */
export function chunksOf(runId: string, from = 0, until = Infinity) {
  return db.chunks.where("[runId+from]").between([runId, from], [runId, until]);
}

/** Asks the browser not to clear the database when space runs short. It may refuse, and plain HTTP cannot ask. */
export async function askToPersist(): Promise<void> {
  await navigator.storage?.persist().catch(() => false);
}
