import { QueryClient, queryOptions, skipToken, useQuery } from "@tanstack/react-query";
import type { FollowedRun } from "../storage/runs.ts";

export const queryClient = new QueryClient({
  // Storage is on the device: it needs no network, and a second try would fail as the first did.
  defaultOptions: { queries: { networkMode: "always", retry: false }, mutations: { networkMode: "always" } },
});

let busy: Promise<unknown> | undefined;
export const busyWork = () => busy;

/** Screens are refreshed only now and then during this work, which writes all along and needs the cores itself. */
export async function whileBusy<Result>(work: Promise<Result>): Promise<Result> {
  busy = Promise.allSettled([work]);
  try {
    return await work;
  } finally {
    busy = undefined;
  }
}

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
