import { QueryClient, queryOptions, skipToken, useQuery } from "@tanstack/react-query";
import { liveQuery, type Table } from "dexie";
import { db } from "../storage/database.ts";
import type { FollowedRun } from "../storage/runs.ts";

export const queryClient = new QueryClient({
  // Storage is on the device: it needs no network, and a second try would fail as the first did.
  defaultOptions: { queries: { networkMode: "always", retry: false }, mutations: { networkMode: "always" } },
});

/** How long to rest after a read, as a multiple of the time that it took. */
const REST = { usual: 2, whileBusy: 20 };
let busy: Promise<unknown> | undefined;

/** Screens are refreshed only now and then during this work, which writes all along and needs the cores itself. */
export async function whileBusy<Result>(work: Promise<Result>): Promise<Result> {
  busy = Promise.allSettled([work]);
  try {
    return await work;
  } finally {
    busy = undefined;
  }
}

async function restAfter(readMs: number): Promise<void> {
  const sleep = (times: number) => new Promise((rested) => setTimeout(rested, times * readMs));
  await Promise.all([sleep(REST.usual), Promise.race([busy, sleep(REST.whileBusy)])]);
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

export function useRunList() {
  return useQuery({
    queryKey: ["runs"],
    queryFn: async () => (await import("../storage/runs.ts")).listRuns(),
  });
}

export function storedRunQuery(id: string | null) {
  const queryKey = ["run", id];
  async function readOn(runId: string) {
    const { openRun } = await import("./timeline/open-run.ts");
    return openRun(runId, queryClient.getQueryData<FollowedRun>(queryKey));
  }
  return queryOptions({
    queryKey,
    queryFn: id === null ? skipToken : () => readOn(id),
    select: ({ run }) => run,
    staleTime: Infinity,
    structuralSharing: false,
  });
}

/** The row of a run that is open on screen. */
export function useStoredRow(id: string) {
  return useQuery({ ...storedRunQuery(id), enabled: false, select: ({ row }) => row }).data;
}
