import { formatUsd } from "../../run/words.ts";
import { defineGuard } from "../guard.ts";
import { decades, inDollars, positive } from "../setting.ts";
import { stop } from "../verdict.ts";

interface Day {
  todayUsd: number;
  /** The device's budget at the time of the call. It overrules the policy's amount. */
  dailyUsd: number | undefined;
}

/** Shared by the ledger's transaction and the `daily` guard, so that the two cannot disagree. */
export function dailyAllows(
  policy: { daily: { maxUsd: number } | false; forcedAnswer: unknown },
  { todayUsd, dailyUsd }: Day,
  reservedUsd: number | null,
  keptUsd: number | null,
): boolean {
  if (!policy.daily) return true;
  const maxUsd = dailyUsd ?? policy.daily.maxUsd;
  const neededUsd = (reservedUsd ?? 0) + (policy.forcedAnswer ? (keptUsd ?? 0) : 0);
  return todayUsd < maxUsd && todayUsd + neededUsd <= maxUsd;
}

export const daily = defineGuard({
  key: "daily",
  label: "Daily budget",
  ending: "today's money ran out",
  explanation: "Caps today's real spending over all runs and tabs.",
  lesson: "cost-ceiling",
  settings: { maxUsd: positive("Dollars a day", 5) },
  main: { key: "maxUsd", stops: decades(1, 2), format: inDollars },
  code: () => ({ beforeModel: ['if (spentToday + nextCall > #) return stop("budget_exceeded");'] }),
  sees: ["request"],
  watch:
    (settings, { isOn }) =>
    (seen) => {
      const { todayUsd, dailyUsd = settings.maxUsd, reserved, keptBack } = seen;
      if (todayUsd === null) return undefined;
      const policy = { daily: settings, forcedAnswer: isOn("forcedAnswer") };
      if (dailyAllows(policy, { todayUsd, dailyUsd }, reserved.costUsd, keptBack.costUsd)) return undefined;
      const sentence = `Today's runs have used ${formatUsd(todayUsd)} of the daily ${formatUsd(dailyUsd)}, which leaves too little for the next call.`;
      return stop("budget_exceeded", sentence, { measured: todayUsd, limit: dailyUsd });
    },
});
