/** The settings that decide what calls may cost, as a backup holds them. */
import type { Spending } from "../../formats/export/loopscope.ts";
import { db } from "../../storage/database.ts";
import { offerUndo } from "../kit/undo.ts";
import { useModelChoice } from "../models/model-choice.ts";
import { useDailyBudget } from "./daily-budget.ts";

export const ownPricesQuery = { queryKey: ["prices"], queryFn: () => db.prices.toArray() };

export function spendingNow(ownPrices: Spending["ownPrices"] = []): Spending {
  const { simulated: _forNow, ...prices } = useModelChoice.getState().prices;
  const own = Object.entries(prices).filter(([, { source }]) => source !== "default");
  return {
    dailyUsd: useDailyBudget.getState().maxUsd,
    prices: Object.fromEntries(own),
    ...(ownPrices.length > 0 && { ownPrices }),
  };
}

/** Prices for other models stay. */
export async function applySpending({ dailyUsd, prices, ownPrices = [] }: Spending): Promise<void> {
  const ownBefore = await db.prices.toArray();
  await db.prices.bulkPut(ownPrices);
  const before = { budget: useDailyBudget.getState(), prices: useModelChoice.getState().prices };
  useDailyBudget.setState({ maxUsd: dailyUsd });
  useModelChoice.setState({ prices: { ...before.prices, ...prices } });
  offerUndo({
    text: "The backup's daily budget and prices were applied.",
    async undo() {
      await db.prices.bulkDelete(ownPrices.map(({ model }) => model));
      await db.prices.bulkPut(ownBefore);
      useDailyBudget.setState(before.budget);
      useModelChoice.setState({ prices: before.prices });
    },
  });
}
