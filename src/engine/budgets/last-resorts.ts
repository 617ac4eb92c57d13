/** Two limits that no policy can switch off. */
import { formatTokens } from "../../run/words.ts";
import { defineGuard } from "../guard.ts";
import { stop } from "../verdict.ts";

export const context = defineGuard({
  key: "context",
  label: "Context window",
  ending: "the conversation outgrew the model",
  explanation:
    "Stops a run before it overflows a known context window, which leaves room for a forced answer.",
  lesson: "cost-ceiling",
  advice: "Return less from the tools, or summarise old results, so that the conversation fits the model.",
  settings: {},
  code: () => ({ beforeModel: ['if (!fitsTheModel(history)) return stop("budget_exceeded");'] }),
  sees: ["request"],
  watchWhenOff: () => (seen) => {
    const [measured, limit] = [seen.reserved.tokens ?? 0, seen.contextWindowTokens];
    if (limit === null || measured <= limit) return undefined;
    const sentence = `The next call could need ${formatTokens(measured)} tokens, and the model's context holds ${formatTokens(limit)}.`;
    return stop("budget_exceeded", sentence, { measured, limit });
  },
});

export const FUSE_STEPS = 200;

export const fuse = defineGuard({
  key: "fuse",
  label: "Safety stop",
  ending: "it would have gone on for ever",
  explanation: "Ends a guarded run that has no step limit. An imported trace is replayed without it.",
  lesson: "no-brakes",
  advice: "Set a step limit, and say in the prompt what counts as done.",
  settings: {},
  code: () => ({
    beforeModel: [`if (steps++ >= ${FUSE_STEPS}) return stop("budget_exceeded"); // Loopscope's own`],
  }),
  sees: ["request"],
  watchWhenOff({ isOn }) {
    if (isOn("steps")) return undefined;
    const sentence = `Nothing stopped the loop, so Loopscope cut it off at ${FUSE_STEPS} steps.`;
    return ({ wasGuarded }, { steps }) =>
      wasGuarded && steps >= FUSE_STEPS
        ? stop("budget_exceeded", sentence, { measured: steps, limit: FUSE_STEPS })
        : undefined;
  },
});
