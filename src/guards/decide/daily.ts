import { formatUsd } from "../../trace/words.ts";
import type { Policy } from "../policy.ts";
import { defineGuard, stop } from "./guard.ts";

/** The ledger asks this inside its transaction, and the guard asks it of the same figures, so they agree. */
export function dailyAllows(
  policy: Policy,
  todayUsd: number,
  reservedUsd: number | null,
  keptUsd: number | null,
): boolean {
  if (!policy.daily) return true;
  const neededUsd = (reservedUsd ?? 0) + (policy.forcedAnswer ? (keptUsd ?? 0) : 0);
  return todayUsd < policy.daily.maxUsd && todayUsd + neededUsd <= policy.daily.maxUsd;
}

export const daily = defineGuard("daily", ["request"], ({ maxUsd }, policy) => (seen) => {
  if (seen.todayUsd === null) return undefined;
  if (dailyAllows(policy, seen.todayUsd, seen.reserved.costUsd, seen.keptBack.costUsd)) return undefined;
  const sentence = `Today's runs have used ${formatUsd(seen.todayUsd)} of the daily ${formatUsd(maxUsd)}, which leaves too little for the next call.`;
  return stop("budget_exceeded", sentence, { measured: seen.todayUsd, limit: maxUsd });
});
