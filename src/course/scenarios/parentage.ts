/** A child run starts with a copy of its parent's events, so its history, counters and effects carry on. */
import type { Parentage } from "../../agent/ports.ts";
import { APPROVED, NOT_APPROVED } from "../../agent/prompt.ts";
import { settingLabel } from "../../engine/names.ts";
import { parseWholePolicy } from "../../engine/policy-file.ts";
import type { Policy } from "../../engine/policy.ts";
import { isNudge } from "../../engine/read/nudge.ts";
import { GO_ON } from "../../engine/supervisor/instructions.ts";
import { eventsOf, type RunEvent } from "../../run/events.ts";
import { InputError } from "../../run/input-error.ts";
import { takeoverOf, type Run } from "../../run/run.ts";
import { terminalRecord } from "../../run/terminal-record.ts";
import { totalsOf } from "../../run/totals.ts";
import { formatTokens, formatUsd } from "../../run/words.ts";
import { tooLowCallLimits } from "./call-limits.ts";

/** The steps that a run can be forked at, by the position of the event that opens each. */
export function forkPointsOf({ events }: Run): number[] {
  const stopsAt = events.findIndex(isStop);
  return events.flatMap((event, index) =>
    event.type === "model-requested" &&
    event.purpose === "step" &&
    event.retry === 0 &&
    (stopsAt < 0 || index < stopsAt)
      ? [index]
      : [],
  );
}

export function forkOf({ id, events }: Run, forkPoint: number): Parentage {
  return { parentRunId: id, events: events.slice(0, forkPoint), continues: { how: "fork" } };
}

/** Starts a sibling: a run that takes over from the same parent at the same point, and is told the same. */
export function parentageOf(run: Run): Parentage | undefined {
  const at = takeoverOf(run);
  const [leg, next] = run.events.slice(at);
  if (run.parentRunId === null || leg?.type !== "leg-started" || !leg.continues) return undefined;
  const opening = leg.continues.how === "resume" && next?.type === "user-said" ? next : undefined;
  return {
    parentRunId: run.parentRunId,
    events: run.events.slice(0, at),
    continues: leg.continues,
    opening: opening && {
      text: opening.text,
      injected: opening.injected,
      replacesHistory: opening.replacesHistory,
    },
  };
}

const BUDGETS = ["steps", "tokens", "cost", "deadline"] as const;
type Budget = (typeof BUDGETS)[number];

/** What a person must give before a stopped run may go on. */
export function resumeNeedsOf(run: Run) {
  const { reason, guard, effectsToReconcile } = terminalRecord(run);
  return {
    reason,
    guard,
    message: reason === "no_progress" || reason === "budget_exceeded",
    /** Several may have run out together. */
    budgets: eventsOf(run.events, "guard-fired").flatMap(({ verdict }) =>
      reason === "budget_exceeded" && verdict.action === "stop"
        ? BUDGETS.filter((name) => name === verdict.guard)
        : [],
    ),
    callLimits: run.settings ? tooLowCallLimits(run.events, parseWholePolicy(run.settings).policy) : [],
    approvalOf: guard === "permissions" ? eventsOf(run.events, "tool-requested").at(-1) : undefined,
    effects: effectsToReconcile,
    causeFix: reason === "failed",
  };
}

export interface Resumption {
  message?: string;
  /** The message is a summary, to be sent in place of the history. */
  replacesHistory?: boolean;
  isApproved?: boolean;
  /** By the number of each call whose effect is in doubt. */
  tookEffect?: Record<number, boolean>;
  isCauseFixed?: boolean;
}

/** Throws for the first thing that the run needs and `given` lacks. */
export function resumeOf(run: Run, given: Resumption, policy: Policy): Parentage {
  const { message = "", replacesHistory, isApproved, tookEffect = {}, isCauseFixed } = given;
  const { reason, guard, ...needs } = resumeNeedsOf(run);
  const unsettled = needs.effects.find(({ call }) => tookEffect[call] === undefined);
  const lack = [
    reason === "completed" && "This run completed, so there is nothing to resume.",
    unsettled && `Find out whether call ${unsettled.call} took effect, and say so.`,
    needs.approvalOf && isApproved === undefined && "Approve the blocked call, or refuse it.",
    needs.causeFix && !isCauseFixed && "Fix the cause of the failure first.",
    ...needs.budgets.map((name) => !isCountedByTurn(name, policy) && shortfallOf(run, name, policy, given)),
    ...tooLowCallLimits(run.events, policy).map(
      ({ path, least }) =>
        `"${settingLabel(path)}" is too low to go on. Raise it to ${least} or more, or take it off.`,
    ),
    needs.message &&
      isNudge(message, false) &&
      'Tell the agent something new. "Continue" would only stop it again.',
  ].find(Boolean);
  if (lack) throw new InputError(lack);

  const ownWords = needs.approvalOf ? (isApproved ? APPROVED : NOT_APPROVED) : GO_ON;
  return {
    parentRunId: run.id,
    events: inheritedFrom(run.events).flatMap((event) => settled(event, tookEffect)),
    continues: { how: "resume", reason, guard, isApproved },
    opening: needs.message
      ? { text: message, injected: false, replacesHistory }
      : { text: ownWords, injected: true },
  };
}

/** Whether a person's message resets this budget. The other budgets cover the whole run. */
export function isCountedByTurn(name: Budget, policy: Policy): boolean {
  const budget = policy[name];
  return name === "steps" || name === "deadline" || (budget && "per" in budget && budget.per === "turn");
}

/** Says what is wrong where the budget would stop the child before its first step. */
function shortfallOf({ events }: Run, name: Budget, policy: Policy, given: Resumption): string | false {
  // A summary makes the next call smaller than the stopped one, so the stopped call's size predicts nothing.
  if (given.replacesHistory) return false;
  const stop = eventsOf(events, "guard-fired").findLast(({ verdict }) => verdict.guard === name);
  const measured = stop?.verdict.evidence.measured ?? 0;
  // The forced answer was paid for after the stop.
  const after = totalsOf(stop ? events.slice(events.indexOf(stop)) : []);
  const [limit, needed, format] =
    name === "cost"
      ? [policy.cost && policy.cost.maxUsd, measured + (after.costUsd ?? 0), formatUsd]
      : [policy.tokens && policy.tokens.max, measured + after.inputTokens + after.outputTokens, formatTokens];
  return (
    limit !== false &&
    limit <= needed &&
    `The ${name === "cost" ? "cost" : "token"} budget is still used up. Raise it above ${format(needed)}, or switch it off.`
  );
}

function isStop(event: RunEvent): boolean {
  return event.type === "guard-fired" && event.verdict.action === "stop";
}

/** All but the ending: the stop, the terminal record, and a request that never went out. */
function inheritedFrom(events: readonly RunEvent[]): RunEvent[] {
  const kept = events.filter((event) => event.type !== "run-ended" && !isStop(event));
  const isAnswered = (place: number) =>
    ["model-replied", "model-failed"].includes(kept[place + 1]?.type ?? "");
  return kept.filter(({ type }, place) => type !== "model-requested" || isAnswered(place));
}

function settled(event: RunEvent, tookEffect: Record<number, boolean>): RunEvent[] {
  if (event.type !== "tool-returned" || event.status !== "in-doubt") return [event];
  const { call, atMs, agent, text } = event;
  const happened = tookEffect[call] ?? false;
  return [
    { type: "tool-reconciled", call, happened, atMs, agent },
    {
      ...event,
      status: happened ? "ok" : "error",
      text: `${text} The user has since found that it ${happened ? "did" : "did not"}.`,
    },
  ];
}
