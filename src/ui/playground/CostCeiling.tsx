import { ceilingUsdOf } from "../../analysis/experiment.ts";
import type { Policy } from "../../engine/policy.ts";
import { UNKNOWN_PRICE } from "../../run/prices/price.ts";
import { formatTokens, formatUsd } from "../../run/words.ts";
import { Badge } from "../kit/Badge.tsx";
import { Cluster } from "../kit/Layout.tsx";
import { useChosenPrice } from "../models/chosen-model.ts";
import { useDailyBudget, useSpentToday } from "../settings/daily-budget.ts";

/** Shows the most that paid runs can cost, before they start. There is one run for each policy. */
export function CostCeiling({ policies }: { policies: Policy[] }) {
  const { data, error } = useChosenPrice();
  const todayLeftUsd = Math.max(0, useDailyBudget().maxUsd - (useSpentToday() ?? 0));
  if (error || !data?.billed) return null;
  return (
    <Cluster>
      <Badge tone="repeat">real money</Badge>
      <p>
        {data.price === UNKNOWN_PRICE ? unpricedCeiling(policies) : pricedCeiling(policies, todayLeftUsd)}
      </p>
    </Cluster>
  );
}

function pricedCeiling(policies: Policy[], todayLeftUsd: number): string {
  const ceilingUsd = ceilingUsdOf(policies);
  const [subject, budget] =
    policies.length === 1
      ? ["The next run", "its cost budget"]
      : [`These ${policies.length} runs`, "the sum of their cost budgets"];
  return ceilingUsd <= todayLeftUsd
    ? `${subject} can cost at most ${formatUsd(ceilingUsd)}, ${budget}.`
    : `${subject} can cost at most ${formatUsd(todayLeftUsd)}, which is all that is left of today's budget.`;
}

function unpricedCeiling(policies: Policy[]): string {
  const most = policies.reduce((sum, { tokens }) => sum + (tokens ? tokens.max : Infinity), 0);
  const limit =
    most < Infinity
      ? `Only the budget of ${formatTokens(most)} tokens limits it.`
      : "It needs a price or a token budget to run.";
  return `No price is known for this model, so the cost and daily budgets cannot count it. ${limit}`;
}
