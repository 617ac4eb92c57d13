/** Loading this module keeps every query on the database up to date, whoever writes to it. */
import { liveQuery, type Table } from "dexie";
import { db } from "../storage/database.ts";
import { busyWork, queryClient } from "./queries.ts";

/** How long to rest after a read, as a multiple of the time that it took. */
const REST = { usual: 2, whileBusy: 20 };

async function restAfter(readMs: number): Promise<void> {
  const sleep = (times: number) => new Promise((rested) => setTimeout(rested, times * readMs));
  await Promise.all([sleep(REST.usual), Promise.race([busyWork(), sleep(REST.whileBusy)])]);
}

/**
 * Reads the queries under `key` again after any tab or worker writes to the table. Reading 20,000 runs takes
 * longer than a step of a live run, so writes that come during a read share one more read, after a rest.
 */
function keepFresh(key: string, table: Table): void {
  const queryKey = [key];
  let reads = Promise.resolve();
  let isQueued = false;
  let hasStarted = false;
  async function read() {
    isQueued = false;
    const startMs = performance.now();
    // A first read that is under way may have missed the write, and invalidating does not restart it.
    await queryClient.cancelQueries({ queryKey });
    await queryClient.invalidateQueries({ queryKey });
    await restAfter(performance.now() - startMs);
  }
  // The query spans the whole table, so every write wakes it, and it reads one row.
  liveQuery(() => table.limit(1).toArray()).subscribe({
    next() {
      // `liveQuery` emits once on subscribing, when nothing has been written.
      if (!hasStarted) return void (hasStarted = true);
      // Only the list is slow enough to be worth showing stale while it is read again.
      if (key !== "runs") queryClient.removeQueries({ queryKey, type: "inactive" });
      if (!isQueued) reads = reads.then(read);
      isQueued = true;
    },
    // Without storage nothing changes, and each query reports the error itself.
    error() {},
  });
}

keepFresh("runs", db.runs);
keepFresh("run", db.runs);
for (const key of ["runs", "run", "prices"]) keepFresh(key, db.prices);
keepFresh("today", db.spending);
keepFresh("scenarios", db.scenarios);
keepFresh("experiments", db.experiments);
keepFresh("policies", db.policies);
