import { formatUsd } from "../../run/words.ts";
import { defineGuard, stop } from "../guard.ts";
import type { Policy } from "../policy.ts";

interface Day {
  todayUsd: number;
  /** The device's budget at the time of the call. It overrules the policy's amount. */
  dailyUsd: number | undefined;
}

/** Shared by the ledger's transaction and the `daily` guard, so that the two cannot disagree. */
export function dailyAllows(
  policy: Policy,
  { todayUsd, dailyUsd }: Day,
  reservedUsd: number | null,
  keptUsd: number | null,
): boolean {
  if (!policy.daily) return true;
  const maxUsd = dailyUsd ?? policy.daily.maxUsd;
  const neededUsd = (reservedUsd ?? 0) + (policy.forcedAnswer ? (keptUsd ?? 0) : 0);
  return todayUsd < maxUsd && todayUsd + neededUsd <= maxUsd;
}

export const daily = defineGuard("daily", ["request"], ({ maxUsd }, policy) => (seen) => {
  const { todayUsd, dailyUsd = maxUsd, reserved, keptBack } = seen;
  if (todayUsd === null) return undefined;
  if (dailyAllows(policy, { todayUsd, dailyUsd }, reserved.costUsd, keptBack.costUsd)) return undefined;
  const sentence = `Today's runs have used ${formatUsd(todayUsd)} of the daily ${formatUsd(dailyUsd)}, which leaves too little for the next call.`;
  return stop("budget_exceeded", sentence, { measured: todayUsd, limit: dailyUsd });
});
