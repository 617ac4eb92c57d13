import type { Plan } from "../../course/scenarios/run-scenario.ts";
import { InputError } from "../../run/input-error.ts";
import { formatUsd } from "../../run/words.ts";
import { spentOn } from "../../storage/spending.ts";
import { useOwnGuard } from "../code/own-guard.ts";
import { createChosenModel } from "../models/chosen-model.ts";
import { useModelChoice } from "../models/model-choice.ts";
import { accessFor } from "../scenarios/tool-access.ts";
import { useDailyBudget } from "../settings/daily-budget.ts";
import type { Draft } from "./draft.ts";

/** The draft with the chosen model, and what the user has let its tools do. */
export async function planOf({ choice, usesOwnGuard, ...draft }: Draft): Promise<Plan> {
  const chosen = await createChosenModel(useModelChoice.getState());
  const ownGuard = usesOwnGuard ? useOwnGuard.getState().code : undefined;
  return underDailyBudget({ ...draft, ...chosen, ...choice, ownGuard, access: accessFor(draft.scenario) });
}

/** The device's daily budget holds whatever a policy says. */
export async function underDailyBudget(plan: Plan): Promise<Plan> {
  const daily = useDailyBudget.getState();
  if (plan.model?.info.billed && (await spentOn()) >= daily.maxUsd) {
    throw new InputError(
      `Today's budget of ${formatUsd(daily.maxUsd)} is used up. Raise it in Settings, or use a model that costs nothing.`,
    );
  }
  return { ...plan, policy: { ...plan.policy, daily }, dailyUsd: () => useDailyBudget.getState().maxUsd };
}
