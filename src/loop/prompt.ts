/** Every word that the loop itself says to a model, apart from the guards' verdicts. */
import type { Policy } from "../guards/policy.ts";
import type { PromptSwitches } from "../trace/run.ts";
import { formatDuration, formatUsd, plural } from "../trace/words.ts";

export const DEFAULT_SWITCHES: PromptSwitches = { defineDone: false, stateLimits: false, allowPartial: true };

export const DONE_OPENING = "You are done when";
export const LIMITS_OPENING = "You have at most";
export const PARTIAL_MARK = "PARTIAL:";

/** The text that each switch adds to the system prompt as it is set; empty where it adds none. */
export function switchTexts(switches: PromptSwitches, done: string, policy: Policy) {
  return {
    defineDone: switches.defineDone
      ? `${DONE_OPENING} ${done}. Then stop and answer.`
      : "Be thorough. Make sure that you have missed nothing.",
    stateLimits: switches.stateLimits ? limitsText(policy) : "",
    allowPartial: switches.allowPartial
      ? `If you cannot finish, begin your answer with "${PARTIAL_MARK}" and say what you have and what is unverified.`
      : "",
  } satisfies Record<keyof PromptSwitches, string>;
}

function limitsText({ steps, cost, deadline }: Policy): string {
  const limits = [
    steps && plural(steps.max, "step"),
    cost && formatUsd(cost.maxUsd),
    deadline && formatDuration(deadline.maxSeconds * 1000),
  ].filter((limit) => limit !== false);
  return limits.length > 0
    ? `${LIMITS_OPENING} ${new Intl.ListFormat("en-GB").format(limits)}. Answer before they run out.`
    : "You have no limit on steps, money or time.";
}

export function systemPrompt(instructions: string, switches: PromptSwitches, done: string, policy: Policy) {
  return [instructions, ...Object.values(switchTexts(switches, done, policy))].filter(Boolean).join("\n\n");
}

export const REFLECT = [
  "Pause and take stock. Use no tool, and reply in two lines.",
  'Line 1: "LEARNED:" and what you have learned so far.',
  'Line 2: "DONE" if you can answer now, or else "MISSING:" and the one specific thing that you still need.',
].join("\n");

/** A transcript that ends on the model's own reflection reads as a reply to finish, and gets an empty one. */
export const GO_ON = "Go on with the task.";

export const APPROVED = "The user has approved the call that was blocked. You may make it now.";
export const NOT_APPROVED = "The user has refused the call that was blocked. Find a way that is allowed.";

export const ANSWER_NOW = "Give your answer now. Use no tool.";

export function forcedAnswerText(why: string): string {
  return `The run has been stopped. ${why} Use no tool. Give the best answer that you can from what you have, and say what is unverified.`;
}
