/** The token and cost budgets are one rule in two units. */
import { formatTokens, formatUsd } from "../../run/words.ts";
import { defineGuard, stop, type Watcher } from "../guard.ts";
import type { Amount } from "../observation.ts";
import type { Policy, Settings } from "../policy.ts";

export const tokens = defineGuard("tokens", ["request"], (settings, policy) =>
  watchCeiling("tokens", settings.max, settings, policy, (count) => `${formatTokens(count)} tokens`),
);

export const cost = defineGuard("cost", ["request"], (settings, policy) =>
  watchCeiling("costUsd", settings.maxUsd, settings, policy, formatUsd),
);

const ESTIMATED =
  "That is an estimate: each call of unknown cost counts at least as much as the most expensive one.";

function watchCeiling(
  unit: keyof Amount,
  limit: number,
  { check, per }: Pick<Settings["cost"], "check" | "per">,
  { forcedAnswer }: Policy,
  format: (value: number) => string,
): Watcher<"request"> {
  return (seen, meter) => {
    const spent = meter.counted(per, unit);
    const spender = per === "run" && seen.spentElsewhere ? "session" : "run";
    if (spent === null) return undefined;
    const isGuess = meter.spent[per][unit] === null;
    const stopAt = (measured: number, sentence: string) =>
      stop("budget_exceeded", isGuess ? `${sentence} ${ESTIMATED}` : sentence, {
        measured,
        limit,
        ...(isGuess && { isGuess }),
      });

    if (check === "after") {
      if (spent < limit) return undefined;
      const sentence = `The budget of ${format(limit)} is checked after each call, and the ${spender} had used ${format(spent)} by then.`;
      return stopAt(spent, sentence);
    }

    const needed = (seen.reserved[unit] ?? 0) + (forcedAnswer ? (seen.keptBack[unit] ?? 0) : 0);
    if (spent + needed <= limit) return undefined;
    const next = forcedAnswer ? "the next call and a forced answer" : "the next call";
    const sentence = `The ${spender} has used ${format(spent)} of ${format(limit)}, and ${next} could take ${format(needed)} more.`;
    return stopAt(spent + needed, sentence);
  };
}
