/** The settings that decide what calls may cost, as a backup holds them. */
import type { Spending } from "../../formats/export/loopscope.ts";
import { offerUndo } from "../kit/undo.ts";
import { useModelChoice } from "../models/model-choice.ts";
import { useDailyBudget } from "./daily-budget.ts";

export function spendingNow(): Spending {
  const { simulated: _forNow, ...prices } = useModelChoice.getState().prices;
  const own = Object.entries(prices).filter(([, { source }]) => source !== "default");
  return { dailyUsd: useDailyBudget.getState().maxUsd, prices: Object.fromEntries(own) };
}

/** Prices for other models stay. */
export function applySpending({ dailyUsd, prices }: Spending): void {
  const before = { budget: useDailyBudget.getState(), prices: useModelChoice.getState().prices };
  useDailyBudget.setState({ maxUsd: dailyUsd });
  useModelChoice.setState({ prices: { ...before.prices, ...prices } });
  offerUndo({
    text: "The backup's daily budget and prices were applied.",
    async undo() {
      useDailyBudget.setState(before.budget);
      useModelChoice.setState({ prices: before.prices });
    },
  });
}
