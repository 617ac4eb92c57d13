/** How long a reply may be. A client's cap is often far above what it needs, so where money is short it is lowered. */
import type { Policy } from "../../engine/policy.ts";
import { reservationOf } from "../../engine/supervisor/forecast.ts";
import type { PlannedCall, Supervisor } from "../../engine/supervisor/supervisor.ts";
import { eventsOf } from "../../run/events.ts";
import { tokensOf } from "../../run/totals.ts";
import type { Demands } from "./wires/wire.ts";

/** With less than this, beside its thinking, a reply is of no use. */
const USEFUL_TOKENS = 1024;

export interface CapRange {
  least: number;
  most: number;
}

export function rangeOf(most: number, { thinkingTokens = 0 }: Demands): CapRange {
  return { most, least: Math.min(most, thinkingTokens + USEFUL_TOKENS) };
}

/** The largest cap in the range that fits. */
export function largestCap({ least, most }: CapRange, fits: (cap: number) => boolean): number | undefined {
  if (fits(most)) return most;
  if (!fits(least)) return undefined;
  let [low, high] = [least, most];
  while (high - low > 1) {
    const middle = Math.floor((low + high) / 2);
    if (fits(middle)) low = middle;
    else high = middle;
  }
  return low;
}

/** The call with another cap. What it keeps back is enough for a forced answer, which is short. */
export function withCap(
  { policy, price, state }: Supervisor,
  planned: PlannedCall,
  cap: number,
  least: number,
): PlannedCall {
  const reserve = (of: "reserved" | "keptBack", output: number) =>
    reservationOf(planned[of].usage?.inputTokens ?? 0, output, price, state.dearestUsd);
  const answerCap = Math.min(cap, Math.max(least, policy.maxOutputTokens));
  return { ...planned, reserved: reserve("reserved", cap), keptBack: reserve("keptBack", answerCap) };
}

/** The first of the policy's budgets that has no room for a step. `todayUsd` is what the ledger holds now. */
export function budgetPassedBy(
  supervisor: Supervisor,
  todayUsd: number,
): (planned: PlannedCall) => string | undefined {
  const { policy, left, relayed, events } = supervisor;
  // The meter last heard of the session's other conversations at the previous request.
  const before = eventsOf(events, "model-requested").at(-1)?.spentElsewhere;
  const since = (unit: "tokens" | "costUsd") =>
    (relayed?.spentElsewhere?.[unit] ?? 0) - (before?.[unit] ?? 0);
  const roomIn = (budget: Policy["cost" | "tokens"], unit: "tokens" | "costUsd") =>
    budget && budget.check === "before"
      ? (left[unit] ?? Infinity) - (budget.per === "run" ? since(unit) : 0)
      : Infinity;

  return ({ reserved, keptBack }) => {
    const kept = policy.forcedAnswer ? keptBack : undefined;
    const usd = (reserved.costUsd ?? 0) + (kept?.costUsd ?? 0);
    if (usd > roomIn(policy.cost, "costUsd")) return "cost";
    if (tokensOf(reserved.usage) + tokensOf(kept?.usage ?? null) > roomIn(policy.tokens, "tokens"))
      return "tokens";
    return policy.daily && todayUsd + usd > policy.daily.maxUsd ? "daily" : undefined;
  };
}
