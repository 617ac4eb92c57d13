import { formatUsd } from "../../run/words.ts";
import { Hint } from "../kit/Text.tsx";
import { MODEL_KINDS } from "../models/chosen-model.ts";
import { useModelChoice } from "../models/model-choice.ts";
import { useDailyBudget, useSpentToday } from "./daily-budget.ts";

/** It appears once there is a paid model. */
export function SpentToday() {
  const spentUsd = useSpentToday();
  const { maxUsd } = useDailyBudget();
  const isPaid = useModelChoice((choice) => MODEL_KINDS[choice.kind]?.isBilled?.(choice));
  if (spentUsd === null || (spentUsd === 0 && !isPaid)) return null;
  return <Hint>{`Spent today ${formatUsd(spentUsd)} of ${formatUsd(maxUsd)}`}</Hint>;
}
