/** How each part of a policy is explained and adjusted on screen. */
import { NAMES, presetLabel, type Names } from "../../engine/names.ts";
import type { SectionName } from "../../engine/policy.ts";
import type { RunSettings } from "../../run/run.ts";
import { formatDuration, formatPercent, formatTokens, formatUsd, plural } from "../../run/words.ts";

interface Control extends Names {
  explanation: string;
  /** The id of the lesson that teaches it. */
  lesson: string;
  /** The values that its slider offers for the main setting. */
  stops?: number[];
}

function range(from: number, to: number, step = 1): number[] {
  const length = Math.round((to - from) / step) + 1;
  return Array.from({ length }, (_, index) => Number((from + index * step).toFixed(2)));
}

/** 1, 1.5, 2, 3, 4, 5, 7.5, 10 and so on, over some powers of ten. */
function decades(from: number, count: number): number[] {
  return range(0, count - 1).flatMap((power) =>
    [1, 1.5, 2, 3, 4, 5, 7.5].map((base) => Number((base * from * 10 ** power).toPrecision(2))),
  );
}

export const CONTROLS: Record<SectionName, Control> = {
  steps: {
    ...NAMES.steps,
    lesson: "step-limit",
    explanation: "Stops after this many model calls that may use tools.",
    stops: [...range(1, 30), ...range(35, 100, 5), 125, 150, 200, 300, 500],
  },
  cost: {
    ...NAMES.cost,
    lesson: "cost-ceiling",
    explanation:
      "Stops the run at the budget. When checked before each model call, it stops as soon as that call could go over.",
    stops: decades(0.01, 4),
  },
  duplicate: {
    ...NAMES.duplicate,
    lesson: "duplicates",
    explanation:
      "Refuses a repeated call if nothing has changed since it last ran. Each refusal or repeated result is a strike. The classic rule refuses every recent repeat, even a poll.",
    stops: range(1, 10),
  },
  similar: {
    ...NAMES.similar,
    lesson: "duplicates",
    explanation:
      "Marks a search that rewords an earlier one. Once a rewording has found nothing new, it refuses further ones.",
    stops: range(0.2, 1, 0.05),
  },
  reflection: {
    ...NAMES.reflection,
    lesson: "wandering",
    explanation:
      "Asks the model every few steps what it still needs. Stops if it cannot answer and names nothing specific, or names the same thing twice in a row.",
    stops: range(1, 12),
  },
  stall: {
    ...NAMES.stall,
    lesson: "duplicates",
    explanation:
      "Warns, then stops, when calls in a row bring nothing new and change nothing. The calls of one reply count as one.",
    stops: range(2, 15),
  },
  cycle: {
    ...NAMES.cycle,
    lesson: "duplicates",
    explanation:
      "Stops when a sequence of calls repeats with the same results. A lap is one pass through the sequence. A sequence of only one or two calls may repeat more often.",
    stops: range(2, 8),
  },
  deadline: {
    ...NAMES.deadline,
    lesson: "no-brakes",
    explanation: "Stops when time is up, leaving room for any forced answer. Pauses do not count.",
    stops: [15, 30, 45, 60, 90, 120, 180, 300, 600, 900, 1200, 1800, 3600, 7200],
  },
  errors: {
    ...NAMES.errors,
    lesson: "retry-or-stop",
    explanation: "Stops when one error keeps coming, whatever the arguments.",
    stops: range(2, 12),
  },
  textLoop: {
    ...NAMES.textLoop,
    lesson: "done-is-a-claim",
    explanation:
      "Stops when one reply keeps repeating itself, or when several replies in a row say the same thing and call no tool.",
    stops: range(2, 12),
  },
  delegation: {
    ...NAMES.delegation,
    lesson: "handing-over",
    explanation: "Stops when sub-agents pass a task on to further sub-agents more times than this.",
    stops: range(1, 10),
  },
  measure: {
    ...NAMES.measure,
    lesson: "wandering",
    explanation: "Stops when the task's own measure, such as failing tests, no longer improves.",
    stops: range(1, 25),
  },
  completion: {
    ...NAMES.completion,
    lesson: "done-is-a-claim",
    explanation: "Turns down an answer that fails the task's check, and says why.",
    stops: range(1, 8),
  },
  toolCalls: {
    ...NAMES.toolCalls,
    lesson: "cost-ceiling",
    explanation:
      "Limits the number of tool calls. A step limit does not do this, because one reply can ask for hundreds.",
    stops: [...range(1, 9), ...decades(10, 3)],
  },
  tokens: {
    ...NAMES.tokens,
    lesson: "cost-ceiling",
    explanation: "Limits the tokens read and written, over all calls. It needs no price.",
    stops: decades(10_000, 4),
  },
  permissions: {
    ...NAMES.permissions,
    lesson: "handing-over",
    explanation:
      "Blocks a call that the task's current phase does not allow. A tool that needs approval is blocked even with this off.",
  },
  sendOnce: {
    ...NAMES.sendOnce,
    lesson: "retry-or-stop",
    explanation: "Refuses to repeat a send, such as an email or a payment, that already succeeded.",
  },
  reconcile: {
    ...NAMES.reconcile,
    lesson: "retry-or-stop",
    explanation:
      "When the reply to a write or a send is lost, checks whether the call took effect before retrying it.",
  },
  retries: {
    ...NAMES.retries,
    lesson: "retry-or-stop",
    explanation:
      "Retries after a transient error, such as a 503, and waits longer each time. Retries count against the run's budgets.",
    stops: range(1, 8),
  },
  daily: {
    ...NAMES.daily,
    lesson: "cost-ceiling",
    explanation: "Caps today's real spending over all runs and tabs.",
    stops: decades(1, 2),
  },
  forcedAnswer: {
    ...NAMES.forcedAnswer,
    lesson: "step-limit",
    explanation: "After a stop, asks once for the best answer so far. It is always marked partial.",
  },
};

/** The daily budget belongs to the device, and is set in Settings. */
export const CONTROL_NAMES = (Object.keys(CONTROLS) as SectionName[]).filter((name) => name !== "daily");

/** The guards that have a slider, with their labels. */
export const SLIDING_LABELS = Object.fromEntries(
  CONTROL_NAMES.filter((name) => CONTROLS[name].main).map((name) => [name, CONTROLS[name].label]),
);

export function policyName({ preset, changes }: Pick<RunSettings, "preset" | "changes">): string {
  const count = Object.keys(changes).length;
  return `${presetLabel(preset)}${count > 0 ? `, ${plural(count, "change")}` : ""}`;
}

/** The values of settings that are one of a few words. */
export const CHOICES: Record<string, Record<string, string>> = {
  check: { before: "before", after: "after" },
  per: { run: "run", turn: "turn" },
};

const FIGURES: Record<string, (value: number) => string> = {
  cost: formatUsd,
  daily: formatUsd,
  tokens: formatTokens,
  context: formatTokens,
  deadline: formatDuration,
  similar: formatPercent,
};

/** A measured value or a limit from a guard's evidence, in that guard's unit. */
export function formatFigure(guard: string, value: number): string {
  return (FIGURES[guard] ?? String)(value);
}
