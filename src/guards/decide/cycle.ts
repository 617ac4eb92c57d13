import { nameCalls, plural } from "../../trace/words.ts";
import type { ResultSeen } from "../observation.ts";
import { defineLoopGuard, stop } from "./guard.ts";

const LONGEST_PERIOD = 20;

export const cycle = defineLoopGuard("cycle", ["result"], ({ laps }) => {
  const results: ResultSeen[] = [];
  /** For each period, how many results in a row have matched the one that far back. */
  const matched: number[] = [0];

  return (seen) => {
    if (seen.gain === "wait") return undefined;
    results.push(seen);
    for (let period = 1; period <= Math.min(LONGEST_PERIOD, results.length - 1); period += 1) {
      const matches = results.at(-1 - period)?.fingerprint === seen.fingerprint;
      const streak = matches ? (matched[period] ?? 0) + 1 : 0;
      matched[period] = streak;
      // One or two calls made twice is ordinary double-checking, so a short cycle must go round more often.
      if (streak < Math.max(period * (laps - 1), 2 * laps)) continue;

      const calls = results.slice(-streak - period).map(({ call }) => call);
      const measured = Math.floor(calls.length / period);
      const sentence = `${nameCalls(calls)} went ${measured} times round the same ${plural(period, "call")}, with the same results.`;
      return stop("no_progress", sentence, { calls, measured, limit: laps });
    }
    return undefined;
  };
});
