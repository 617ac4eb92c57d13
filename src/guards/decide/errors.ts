import { nameCalls } from "../../trace/words.ts";
import { isProgress } from "../observation.ts";
import { defineLoopGuard, stop } from "./guard.ts";

export const errors = defineLoopGuard("errors", ["result"], ({ max, maxPassing }) => {
  /** By tool and cause. Arguments are ignored: a stuck agent varies them while the cause stays the same. */
  const failures = new Map<string, Map<number, number[]>>();

  return (seen) => {
    const { call, tool, cause, gain, sameAs } = seen;
    if (gain === "change") failures.clear();
    if (cause === null && isProgress(seen)) failures.delete(tool);
    if (cause === null || gain === "fact" || gain === "wait") return undefined;

    const byCause = failures.get(tool) ?? new Map<number, number[]>();
    const withCause = [...(byCause.get(cause) ?? []), call];
    failures.set(tool, byCause.set(cause, withCause));

    // A shell that reads files between two runs of the same failing test has not mended anything.
    const calls = sameAs.length >= withCause.length ? [...sameAs, call] : withCause;
    const limit = seen.mayPass ? Math.max(max, maxPassing) : max;
    if (calls.length < limit) return undefined;
    return stop("no_progress", `${nameCalls(calls)} met the same error from ${tool}.`, {
      calls,
      measured: calls.length,
      limit,
    });
  };
});
