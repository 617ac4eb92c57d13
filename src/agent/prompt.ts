/**
 * The text that Loopscope's own loop sends to a model. The supervisor's messages are in `engine/supervisor/instructions.ts`.
 */
import type { Policy } from "../engine/policy.ts";
import type { PromptSwitches, Run } from "../run/run.ts";
import { formatDuration, formatList, formatUsd, plural } from "../run/words.ts";

export const NO_SWITCHES: PromptSwitches = { defineDone: false, stateLimits: false, allowPartial: false };
/** Where the built-in scenarios start. */
export const DEFAULT_SWITCHES: PromptSwitches = { ...NO_SWITCHES, allowPartial: true };

export const DONE_OPENING = "You are done when";
export const LIMITS_OPENING = "You have at most";
const NO_LIMITS = "You have no limit on steps, money or time.";
export const PARTIAL_MARK = "PARTIAL:";

/** The text that each switch adds to the system prompt as it is set; empty where it adds none. */
export function switchTexts(switches: PromptSwitches, done: string, policy: Policy) {
  return {
    defineDone: switches.defineDone
      ? `${DONE_OPENING} ${done.replace(/\s*\n\s*/g, " ")}. Then stop and answer.`
      : "",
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
    ? `${LIMITS_OPENING} ${formatList(limits)}. Answer before they run out.`
    : NO_LIMITS;
}

export function statesLimits(system: string): boolean {
  return system.includes(LIMITS_OPENING) || system.includes(NO_LIMITS);
}

export function systemPrompt(instructions: string, switches: PromptSwitches, done: string, policy: Policy) {
  return paragraphs(instructions, ...Object.values(switchTexts(switches, done, policy)));
}

export function paragraphs(...texts: (string | undefined)[]): string {
  return texts.filter(Boolean).join("\n\n");
}

/** The first agent's system prompt, without what the switches added. Each that is on adds one paragraph. */
export function instructionsOf({ events, settings }: Run): string {
  const all = (events.find((event) => event.type === "leg-started")?.system ?? "").split("\n\n");
  const added = Object.values(settings?.switches ?? {}).filter(Boolean).length;
  return all.slice(0, all.length - added).join("\n\n");
}

export const APPROVED = "The user has approved the call that was blocked. You may make it now.";
export const NOT_APPROVED = "The user has refused the call that was blocked. Find a way that is allowed.";
