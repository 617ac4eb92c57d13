import type { Plan } from "../../course/scenarios/run-scenario.ts";
import type { PolicyChoice } from "../../engine/presets.ts";
import { InputError } from "../../run/input-error.ts";
import { formatUsd } from "../../run/words.ts";
import { spentOn } from "../../storage/spending.ts";
import { createChosenModel } from "../models/chosen-model.ts";
import { useModelChoice } from "../models/model-choice.ts";
import { useDailyBudget } from "../settings/daily-budget.ts";
import type { Draft } from "./draft.ts";

/** The draft with the chosen model, under the device's daily budget whatever its policy says. */
export async function planOf({ choice, ...draft }: Draft): Promise<Plan> {
  const chosen = await createChosenModel(useModelChoice.getState());
  const { maxUsd } = useDailyBudget.getState();
  if (chosen.model?.info.billed && (await spentOn()) >= maxUsd) {
    throw new InputError(
      `Today's budget of ${formatUsd(maxUsd)} is used up. Raise it in Settings, or use a model that costs nothing.`,
    );
  }
  return {
    ...draft,
    ...chosen,
    ...underDailyBudget(choice),
    dailyUsd: () => useDailyBudget.getState().maxUsd,
  };
}

function underDailyBudget({ preset, policy }: PolicyChoice): PolicyChoice {
  return { preset, policy: { ...policy, daily: useDailyBudget.getState() } };
}
