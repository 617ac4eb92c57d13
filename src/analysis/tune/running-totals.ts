/**
 * Answers a change of budget without replaying. A budget only ever stops a run, so up to that stop the other guards
 * say the same whatever its limit. One replay with the limits lifted notes the most that each budget has measured so
 * far. Those totals never fall, so a binary search finds where any limits stop the run.
 */
import { keptBackMs } from "../../engine/budgets/deadline.ts";
import { Judge, rankOf } from "../../engine/judge.ts";
import { DEFAULTS, type Policy, type Settings } from "../../engine/policy.ts";
import { reservedPeaksOf, type Peaks } from "./budget-needs.ts";
import { pointOf, withReservations, type Point, type Sample } from "./sample.ts";
import { liveLimitOf, type CutFigures } from "./score.ts";

/** The columns of a row: what each budget has measured, and then what the run has used. An unknown cost is `NaN`. */
const [STEPS, CALLS, IN_REPLY, USD, TOKENS, MS_BEFORE, MS_AFTER, USED_STEPS, USED_USD, WIDTH] = [
  0, 1, 2, 3, 4, 5, 6, 7, 8, 9,
] as const;

/** All that the figures need of a run, whatever the limits of the budgets. */
export interface RunTotals {
  /** With what the policy reserves. */
  point: Point;
  peaks: Peaks;
  /** A row for each moment at which a total rose. */
  rows: Float64Array;
  /** What the other guards do where no budget stops the run first. */
  stop: CutFigures | undefined;
  refusedBy: string | undefined;
}

/** Equal for policies that differ only in the limits of their budgets. Totals made under one answer them all. */
export function totalsKeyOf(policy: Policy): string {
  return JSON.stringify([withLimitsLifted(policy), ceilingsOf(policy).map(({ check, per }) => [check, per])]);
}

type Ceiling = Pick<Settings["cost"], "check" | "per">;

/** How cost and tokens are measured, also while their budgets are off. */
function ceilingsOf({ cost, tokens }: Policy): [Ceiling, Ceiling] {
  return [cost || DEFAULTS.cost, tokens || DEFAULTS.tokens];
}

/** The figures of `cutOf` for each run. */
export function cutsUnder(runs: readonly RunTotals[], policy: Policy): (CutFigures | null)[] {
  const passedAt = budgetsOf(policy);
  return runs.map(({ point, peaks, rows, stop, refusedBy }) => {
    let [low, high] = [0, rows.length / WIDTH - 1];
    // Most runs stay within every budget, which their last row shows.
    let budget = high < 0 ? undefined : passedAt(rows, high);
    while (budget && low < high) {
      const middle = (low + high) >> 1;
      const passed = passedAt(rows, middle);
      if (passed) [high, budget] = [middle, passed];
      else low = middle + 1;
    }
    if (budget) return stopOf(point, budget, cell(rows, high, USED_STEPS), cell(rows, high, USED_USD));
    if (stop || !point.success) return stop ?? null;
    const guard = refusedBy ?? liveLimitOf(point, policy, peaks)?.guard;
    return guard ? { by: refusedBy ? "refusal" : "limit", guard, savedSteps: 0, savedUsd: null } : null;
  });
}

/** A step limit stays on, since the fuse would take its place. */
function withLimitsLifted(policy: Policy): Policy {
  const steps = policy.steps && { max: Infinity };
  return { ...policy, steps, toolCalls: false, cost: false, tokens: false, deadline: false };
}

/**
 * Returns a function that names the first budget whose limit a row exceeds, in the engine's order of
 * priority.
 */
function budgetsOf(policy: Policy): (rows: Float64Array, row: number) => string | undefined {
  const { steps, toolCalls, cost, tokens, deadline } = policy;
  const keptMs = keptBackMs(policy);
  const passes = (total: number, limit: number, { check }: Ceiling) =>
    check === "after" ? total >= limit : total > limit;

  return (rows, row) => {
    if (steps && cell(rows, row, STEPS) >= steps.max) return "steps";
    if (
      toolCalls &&
      (cell(rows, row, CALLS) > toolCalls.max || cell(rows, row, IN_REPLY) > toolCalls.perReply)
    )
      return "toolCalls";
    if (cost && passes(cell(rows, row, USD), cost.maxUsd, cost)) return "cost";
    if (tokens && passes(cell(rows, row, TOKENS), tokens.max, tokens)) return "tokens";
    if (!deadline) return undefined;
    const limitMs = deadline.maxSeconds * 1000;
    return cell(rows, row, MS_BEFORE) + keptMs >= limitMs || cell(rows, row, MS_AFTER) + keptMs > limitMs
      ? "deadline"
      : undefined;
  };
}

function cell(rows: Float64Array, row: number, column: number): number {
  return rows[row * WIDTH + column] as number;
}

export function runTotalsOf(policy: Policy): (sample: Sample) => RunTotals {
  const lifted = withLimitsLifted(policy);
  return (sample) => ({
    point: pointOf(withReservations(sample, policy)),
    peaks: reservedPeaksOf(sample, policy),
    ...replayLifted(sample, policy, lifted),
  });
}

/** A guard that ranks after this one gives way to a budget that stops the run at the same moment. */
const LAST_BUDGET_RANK = rankOf("deadline");

function replayLifted(sample: Sample, policy: Policy, lifted: Policy): Omit<RunTotals, "point" | "peaks"> {
  const judge = new Judge(lifted);
  const { meter } = judge;
  const [cost, tokens] = ceilingsOf(policy);
  const observations = sample.recording.observationsUnder(policy);
  const rows: number[] = [];
  let stop: CutFigures | undefined;
  let refusedBy: string | undefined;
  const most = Array<number>(USED_STEPS).fill(-Infinity);
  let [steps, calls, reply, inReply, hasRisen] = [0, 0, 0, 0, false];

  function measure(column: number, value: number): void {
    if (value <= (most[column] ?? -Infinity)) return;
    most[column] = value;
    hasRisen = true;
  }

  for (const seen of observations) {
    const verdicts = judge.decide(seen);
    const refusal = verdicts.length > 0 ? verdicts.find(({ action }) => action === "refuse") : undefined;
    refusedBy ??= refusal?.guard;

    const { type, atMs } = seen;
    if (type === "request") {
      if (seen.purpose === "step") measure(STEPS, meter.steps);
      const { reserved } = seen;
      const kept = policy.forcedAnswer ? seen.keptBack : undefined;
      measure(USD, heldOf(cost, meter.counted(cost.per, "costUsd"), reserved.costUsd, kept?.costUsd));
      measure(TOKENS, heldOf(tokens, meter.counted(tokens.per, "tokens"), reserved.tokens, kept?.tokens));
      measure(MS_BEFORE, meter.turnElapsedMs(atMs) + seen.waitMs);
    } else if (type === "charge") {
      if (seen.isStep) steps += 1;
      measure(MS_AFTER, meter.turnElapsedMs(atMs));
    } else if (type === "call") {
      if (seen.reply !== reply) [reply, inReply] = [seen.reply, 0];
      if (!refusal) {
        measure(CALLS, seen.isApproved ? calls : (calls += 1));
        measure(IN_REPLY, (inReply += 1));
      }
      measure(MS_BEFORE, meter.turnElapsedMs(atMs));
    }

    const usedUsd = meter.spent.run.costUsd ?? NaN;
    if (hasRisen && (!judge.stop || rankOf(judge.stop.guard) > LAST_BUDGET_RANK)) {
      rows.push(...most, steps, usedUsd);
      hasRisen = false;
    }
    if (judge.stop) {
      stop = stopOf(sample, judge.stop.guard, steps, usedUsd);
      break;
    }
  }
  return { rows: Float64Array.from(rows), stop, refusedBy };
}

/** What the cost or token budget compares with its limit before a call. */
function heldOf(
  { check }: Ceiling,
  spent: number | null,
  reserved: number | null,
  keptBack?: number | null,
): number {
  if (spent === null) return -Infinity;
  return check === "after" ? spent : spent + ((reserved ?? 0) + (keptBack ?? 0));
}

function stopOf(
  { steps, itemisedUsd }: Point,
  guard: string,
  usedSteps: number,
  usedUsd: number,
): CutFigures {
  const savedUsd = itemisedUsd === null || Number.isNaN(usedUsd) ? null : Math.max(0, itemisedUsd - usedUsd);
  return { by: "stop", guard, savedSteps: steps - usedSteps, savedUsd };
}
