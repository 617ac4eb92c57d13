import { plural } from "../../run/words.ts";
import { defineLoopGuard, stop } from "../guard.ts";

export const measure = defineLoopGuard("measure", ["result", "measure"], ({ steps: limit }) => {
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
});
