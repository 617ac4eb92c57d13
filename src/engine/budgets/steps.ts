import { plural } from "../../run/words.ts";
import { defineGuard, stop } from "../guard.ts";

export const steps = defineGuard("steps", ["request"], ({ max }) => (seen, meter) => {
  if (seen.purpose !== "step" || meter.steps < max) return undefined;
  const sentence = `The limit of ${plural(max, "step")} was reached.`;
  return stop("budget_exceeded", sentence, { measured: meter.steps, limit: max });
});
