/**
 * Policy remedies. Each limit is replayed with every other guard off, so any effect on a run is due to that limit
 * alone.
 */
import { PATTERNS } from "../../engine/guards.ts";
import type { Limit } from "../../engine/patterns/pattern.ts";
import { DEFAULTS, isGuardKey, type Policy } from "../../engine/policy.ts";
import { PRESETS } from "../../engine/presets.ts";
import type { Run } from "../../run/run.ts";
import { itemisedUsdOf, savedUsdOf } from "../money.ts";
import type { Recording } from "../recording.ts";
import { replay } from "../replay.ts";
import type { Loop, RunLoops } from "./loop.ts";

/** The policy with a remedy's guards switched on. Settings that the remedy does not name stay as they are. */
export function withChange(policy: Policy, change: Limit["change"]): Policy {
  const sections = Object.keys(change)
    .filter(isGuardKey)
    .map((name) => [name, { ...(policy[name] || DEFAULTS[name]), ...change[name] }]);
  return { ...policy, ...Object.fromEntries(sections) };
}

const alone = ({ change }: Limit) => withChange({ ...PRESETS.unguarded, daily: false }, change);

/** Patterns whose limits come to the same policy share a key, and so a replay. */
export function keyOf(limit: Limit): string {
  const policy = alone(limit);
  return Object.keys(limit.change)
    .filter(isGuardKey)
    .map((name) => `${name} ${Object.values(policy[name]).join()}`)
    .join(" ");
}

const LIMITS = new Map(
  [...PATTERNS.values()].flatMap(({ limits }) =>
    limits.map((limit) => [keyOf(limit), { change: limit.change, policy: alone(limit) }] as const),
  ),
);

export function tryLimits(run: Pick<Run, "events">, recording: Recording): RunLoops["limits"] {
  const outcomes: RunLoops["limits"] = {};
  const lastCall = recording.moments.findLast(({ seen }) => seen.type === "call")?.seen;
  const calls = lastCall?.type === "call" ? lastCall.call : 0;

  for (const [key, { change, policy }] of LIMITS) {
    const replayed = replay(recording, policy);
    const own = replayed.verdicts.filter(({ guard }) => guard in change);
    const [refusal, stop] = ["refuse", "stop"].map((action) => own.find((one) => one.action === action));
    if (!refusal && !stop) continue;
    const acts = [refusal, stop].flatMap((verdict) => verdict ?? []);
    const happened = ({ index, action }: (typeof acts)[number]) =>
      recording.moments.find((one) => one.index === index)?.verdicts.some((real) => real.action === action);
    outcomes[key] = {
      actsAt: acts.filter((verdict) => !happened(verdict)).map(({ index }) => index),
      stopCall: stop?.toolCall ?? null,
      savedCalls: stop ? calls - stop.toolCall : 0,
      savedUsd: stop ? savedUsdOf(itemisedUsdOf(run), replayed) : null,
    };
  }
  return outcomes;
}

/** Whether the limit would have acted inside this loop. To stop a loop just as the agent leaves it is no help. */
export function helps(
  limit: Limit,
  { firstIndex, lastIndex, end }: Pick<Loop, "firstIndex" | "lastIndex" | "end">,
  outcomes: RunLoops["limits"],
): boolean {
  const latest = end === "ran-to-end" ? lastIndex : lastIndex - 1;
  return outcomes[keyOf(limit)]?.actsAt.some((index) => index >= firstIndex && index <= latest) ?? false;
}
