import { formatDuration } from "../../run/words.ts";
import { defineGuard, stop } from "../guard.ts";
import type { Policy } from "../policy.ts";

/** The time kept for a forced answer: a tenth of the deadline or 20 s if that is more, but never over half. */
export function keptBackMs({ deadline, forcedAnswer }: Policy): number {
  if (!deadline || !forcedAnswer) return 0;
  const maxMs = deadline.maxSeconds * 1000;
  return Math.floor(Math.min(maxMs / 2, Math.max(maxMs / 10, 20_000)));
}

export const deadline = defineGuard("deadline", ["request", "call", "charge"], ({ maxSeconds }, policy) => {
  const limit = maxSeconds * 1000;
  const keptMs = keptBackMs(policy);

  return (seen, meter) => {
    const elapsedMs = meter.turnElapsedMs(seen.atMs);
    const waitMs = seen.type === "request" ? seen.waitMs : 0;
    const overMs = elapsedMs + waitMs + keptMs - limit;
    // A reply that arrives exactly at the limit is in time. A later one occurs only in replay, and would have been
    // cut off.
    if (seen.type === "charge" ? overMs <= 0 : overMs < 0) return undefined;

    const used = `The run has used ${formatDuration(elapsedMs)} of its ${formatDuration(limit)}`;
    const wait = waitMs > 0 ? `, and a retry would have to wait ${formatDuration(waitMs)}` : "";
    const kept = keptMs > 0 ? ` The last ${formatDuration(keptMs)} are kept for a forced answer.` : "";
    return stop("budget_exceeded", `${used}${wait}.${kept}`, {
      measured: elapsedMs + waitMs + keptMs,
      limit,
    });
  };
});
