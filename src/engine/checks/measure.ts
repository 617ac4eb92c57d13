import { plural } from "../../run/words.ts";
import { defineGuard } from "../guard.ts";
import { counted, range, whole } from "../setting.ts";
import { stop } from "../verdict.ts";

export const measure = defineGuard({
  key: "measure",
  label: "Score must improve",
  ending: "its score stopped improving",
  explanation: "Stops when the task's own measure, such as failing tests, no longer improves.",
  lesson: "wandering",
  advice:
    "Its calls were new, and none brought the goal nearer. Show it the measure after each step, and tell it to give up on an approach that does not move it.",
  settings: { steps: whole("Steps without improvement", 6) },
  main: { key: "steps", stops: range(1, 25), format: counted("step") },
  canTest: (seen) => seen.some(({ type }) => type === "measure"),
  loosen: ({ steps }) => ({ steps: steps + 2 }),
  isPerTurn: true,
  code: () => ({ afterStep: ['if (stepsWithoutGain >= #) return stop("no_progress");'] }),
  sees: ["result", "measure"],
  watch({ steps: limit }) {
    let flatSteps = 0;
    let waited = false;

    return (seen) => {
      if (seen.type === "result" && seen.gain === "wait") waited = true;
      if (seen.type !== "measure") return undefined;
      // A step spent waiting is judged by the patience of the `stall` guard.
      if (seen.improved) flatSteps = 0;
      else if (!waited) flatSteps += 1;
      waited = false;

      if (flatSteps < limit) return undefined;
      const { name, value } = seen.measure;
      const sentence = `The task's measure (${name}: ${value}) has not improved for ${plural(flatSteps, "step")}.`;
      return stop("no_progress", sentence, { measured: flatSteps, limit });
    };
  },
});
