import { formatUsd } from "../../run/words.ts";
import { Hint } from "../kit/Text.tsx";
import { useDailyBudget, useSpentToday } from "./daily-budget.ts";

export function SpentToday() {
  const spentUsd = useSpentToday();
  const { maxUsd } = useDailyBudget();
  return spentUsd !== null && <Hint>{`Spent today ${formatUsd(spentUsd)} of ${formatUsd(maxUsd)}`}</Hint>;
}
