import { plural } from "../../run/words.ts";
import { defineGuard } from "../guard.ts";
import { hasSteps } from "../observation.ts";
import { inFull, range, whole } from "../setting.ts";
import { stop } from "../verdict.ts";

export const steps = defineGuard({
  key: "steps",
  label: "Step limit",
  ending: "it reached the step limit",
  explanation: "Stops after this many model calls that may use tools.",
  lesson: "step-limit",
  advice:
    "If the last steps were still useful, raise the limit. If not, say in the prompt what counts as done.",
  settings: { max: whole("Most steps", 25) },
  main: {
    key: "max",
    stops: [...range(1, 30), ...range(35, 100, 5), 125, 150, 200, 300, 500],
    format: inFull,
  },
  canTest: hasSteps,
  code: () => ({ beforeModel: ['if (steps++ >= #) return stop("budget_exceeded");'] }),
  sees: ["request"],
  watch:
    ({ max }) =>
    (seen, meter) => {
      if (seen.purpose !== "step" || meter.steps < max) return undefined;
      const sentence = `The limit of ${plural(max, "step")} was reached.`;
      return stop("budget_exceeded", sentence, { measured: meter.steps, limit: max });
    },
});
