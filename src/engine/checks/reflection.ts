import type { ReflectionFacts } from "../../run/facts.ts";
import { Meter } from "../budgets/meter.ts";
import { defineGuard } from "../guard.ts";
import type { Observation } from "../observation.ts";
import { flag, range, whole } from "../setting.ts";
import { stop, verdictOf } from "../verdict.ts";

export const reflection = defineGuard({
  key: "reflection",
  label: "Reflection",
  ending: "its reflections got nowhere",
  explanation:
    "Asks the model every few steps what it still needs. Stops if it cannot answer and names nothing specific, or names the same thing twice in a row.",
  lesson: "wandering",
  advice:
    "Say in the prompt what counts as done, and allow a partial answer where something cannot be found.",
  settings: {
    every: whole("Steps between reflections", 3),
    naive: flag("Classic rule: compare the whole text"),
  },
  main: { key: "every", stops: range(1, 12), format: (steps) => `every ${steps}` },
  canTest: reflectsWhenDue,
  // Another interval could not be tested, since the runs reflected only at this one.
  loosen: () => false,
  isPerTurn: true,
  code: () => ({ afterStep: ['if (steps % # === 0 && await isStuck()) return stop("no_progress");'] }),
  sees: ["measure", "result", "charge"],
  watch({ every, naive }) {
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
});

function faultOf({ specific, sameGap }: ReflectionFacts): string | undefined {
  if (!specific) return "The model cannot answer, and names nothing specific that is missing.";
  return sameGap ? "Two reflections in a row name the same thing as missing." : undefined;
}

function naiveFault({ sameText }: ReflectionFacts): string | undefined {
  return sameText ? "Two reflections in a row have the same text." : undefined;
}

/** Whether the run reflected, and did so wherever it went on from a step that is due a reflection. */
function reflectsWhenDue(seen: readonly Observation[], settings: { every: number }): boolean {
  const meter = new Meter();
  for (const one of seen) {
    if (one.type === "charge" && one.isStep && meter.isReflectionDue({ reflection: settings })) return false;
    meter.add(one);
  }
  return seen.some((one) => one.type === "charge" && one.reflection !== null);
}
