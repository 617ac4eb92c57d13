import { formatDuration } from "../../run/words.ts";
import { defineGuard, type Watcher } from "../guard.ts";
import { positive } from "../setting.ts";
import { stop } from "../verdict.ts";

/** The time kept for a forced answer: a tenth of the deadline or 20 s if that is more, but never over half. */
export function keptBackMs(policy: {
  deadline: { maxSeconds: number } | false;
  forcedAnswer: unknown;
}): number {
  const { deadline, forcedAnswer } = policy;
  if (!deadline || !forcedAnswer) return 0;
  const maxMs = deadline.maxSeconds * 1000;
  return Math.floor(Math.min(maxMs / 2, Math.max(maxMs / 10, 20_000)));
}

export const deadline = defineGuard({
  key: "deadline",
  label: "Deadline",
  ending: "it ran out of time",
  explanation: "Stops when time is up, leaving room for any forced answer. Pauses do not count.",
  lesson: "no-brakes",
  advice:
    "Find the calls that took longest, and give each a time-out of its own, before you allow more time.",
  settings: { maxSeconds: positive("Seconds", 600) },
  main: {
    key: "maxSeconds",
    stops: [15, 30, 45, 60, 90, 120, 180, 300, 600, 900, 1200, 1800, 3600, 7200],
    format: (seconds) => (Number.isInteger(seconds) ? formatDuration(seconds * 1000) : `${seconds} s`),
  },
  canTest: (seen) => seen.some(({ atMs }) => atMs > 0),
  code: () => ({ beforeModel: ['if (elapsed >= #) return stop("budget_exceeded");'] }),
  sees: ["request", "call", "charge"],
  watch: (settings, { isOn }) =>
    watchTime(
      settings.maxSeconds * 1000,
      keptBackMs({ deadline: settings, forcedAnswer: isOn("forcedAnswer") }),
    ),
});

function watchTime(limit: number, keptMs: number): Watcher<"request" | "call" | "charge"> {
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
}
