import type { ReflectionFacts } from "../../run/facts.ts";
import { defineLoopGuard, verdictOf, stop } from "../guard.ts";

export const reflection = defineLoopGuard(
  "reflection",
  ["measure", "result", "charge"],
  ({ every, naive }) => {
    /** Since the last reflection, the measure has improved or a poll has waited. */
    let isExcused = false;

    return (seen, meter) => {
      // The measure taken before the first step is a baseline and no improvement.
      if (seen.type === "measure" && seen.improved && meter.steps > 0) isExcused = true;
      if (seen.type === "result" && seen.gain === "wait") isExcused = true;
      if (seen.type !== "charge" || !seen.reflection || seen.reflection.afterStep % every !== 0)
        return undefined;

      const wasExcused = isExcused;
      isExcused = false;
      if (seen.reflection.ready) return verdictOf("ask", "The model says that it can answer.");
      const fault = naive ? naiveFault(seen.reflection) : faultOf(seen.reflection);
      if (!fault) return undefined;
      return wasExcused && !naive
        ? verdictOf("mark", `${fault} The run goes on, as its measure is improving or its poll is waiting.`)
        : stop("no_progress", fault);
    };
  },
);

function faultOf({ specific, sameGap }: ReflectionFacts): string | undefined {
  if (!specific) return "The model cannot answer, and names nothing specific that is missing.";
  return sameGap ? "Two reflections in a row name the same thing as missing." : undefined;
}

function naiveFault({ sameText }: ReflectionFacts): string | undefined {
  return sameText ? "Two reflections in a row have the same text." : undefined;
}
