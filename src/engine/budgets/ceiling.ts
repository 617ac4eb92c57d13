/** The token and cost budgets are one rule in two units. */
import { formatTokens, formatUsd } from "../../run/words.ts";
import { defineGuard, type Context, type Watcher } from "../guard.ts";
import { hasSteps, type Amount, type Observation } from "../observation.ts";
import { decades, inDollars, inFull, oneOf, positive, whole } from "../setting.ts";
import { stop } from "../verdict.ts";

const MEASURING = {
  check: oneOf("Checked before or after a call", ["before", "after"]),
  per: oneOf("Counted for each run or turn", ["run", "turn"]),
};

export const tokens = defineGuard({
  key: "tokens",
  label: "Token budget",
  ending: "it used up its tokens",
  explanation: "Limits the tokens read and written, over all calls. It needs no price.",
  lesson: "cost-ceiling",
  advice:
    "Each call sends again all that came before it. Return less from the tools, or drop old results, before you raise the budget.",
  settings: { max: whole("Most tokens", 400_000), ...MEASURING },
  main: {
    key: "max",
    stops: decades(10_000, 4),
    format: (count) => (Number(count.toPrecision(3)) === count ? formatTokens(count) : inFull(count)),
  },
  canTest: hasEvery("tokens"),
  code: ({ check }) => ({
    beforeModel: [
      `if (tokens ${check === "before" ? "+ nextCall >" : ">="} #) return stop("budget_exceeded");`,
    ],
  }),
  sees: ["request"],
  watch: (settings, context) =>
    watchCeiling("tokens", settings.max, settings, context, (count) => `${formatTokens(count)} tokens`),
});

export const cost = defineGuard({
  key: "cost",
  label: "Cost budget",
  ending: "its money ran out",
  explanation:
    "Stops the run at the budget. When checked before each model call, it stops as soon as that call could go over.",
  lesson: "cost-ceiling",
  advice:
    "Each call pays again for all that came before it. Return less from the tools, or drop old results, before you raise the budget.",
  settings: { maxUsd: positive("Budget in dollars", 1), ...MEASURING },
  main: { key: "maxUsd", stops: decades(0.01, 4), format: inDollars },
  canTest: hasEvery("costUsd"),
  code: ({ check, per }) => ({
    beforeModel: [
      `if (${per === "run" ? "spent" : "spentThisTurn"} ${check === "before" ? "+ nextCall >" : ">="} #) return stop("budget_exceeded");`,
    ],
  }),
  sees: ["request"],
  watch: (settings, context) => watchCeiling("costUsd", settings.maxUsd, settings, context, formatUsd),
});

function hasEvery(unit: keyof Amount) {
  return (seen: readonly Observation[]) =>
    hasSteps(seen) && seen.every((one) => one.type !== "charge" || one.amount[unit] !== null);
}

const ESTIMATED =
  "That is an estimate: each call of unknown cost counts at least as much as the most expensive one.";

function watchCeiling(
  unit: keyof Amount,
  limit: number,
  { check, per }: { check: "before" | "after"; per: "run" | "turn" },
  { isOn }: Context,
  format: (value: number) => string,
): Watcher<"request"> {
  const forcedAnswer = isOn("forcedAnswer");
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
