import type { Controls } from "../../scenarios/run-scenario.ts";

const SLICE_MS = 25;

/** Lets the page draw between steps. A worker would have to be fetched, and an opened course must need no network. */
export function politely(signal?: AbortSignal): Controls {
  let sinceMs = performance.now();
  return {
    signal,
    async beforeStep() {
      if (performance.now() - sinceMs < SLICE_MS) return undefined;
      await new Promise((resolve) => setTimeout(resolve));
      sinceMs = performance.now();
      return undefined;
    },
  };
}
