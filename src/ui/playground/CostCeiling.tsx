import type { Policy } from "../../guards/policy.ts";
import { UNKNOWN_PRICE } from "../../prices/price.ts";
import { formatTokens, formatUsd } from "../../trace/words.ts";
import { Badge } from "../kit/Badge.tsx";
import { Cluster } from "../kit/Layout.tsx";
import { useChosenPrice } from "../models/chosen-model.ts";
import { useDailyBudget, useSpentToday } from "../settings/daily-budget.ts";

/** Before a paid run: the most that it can cost. */
export function CostCeiling({ policy }: { policy: Policy }) {
  const { data, error } = useChosenPrice();
  const todayLeftUsd = Math.max(0, useDailyBudget().maxUsd - (useSpentToday() ?? 0));
  if (error || !data?.billed) return null;
  return (
    <Cluster>
      <Badge tone="repeat">real money</Badge>
      <p>{data.price === UNKNOWN_PRICE ? unpricedCeiling(policy) : pricedCeiling(policy, todayLeftUsd)}</p>
    </Cluster>
  );
}

function pricedCeiling({ cost }: Policy, todayLeftUsd: number): string {
  // A budget that is checked after the call, or that starts afresh each turn, is no ceiling on a run.
  const holds = cost && cost.check === "before" && cost.per === "run" && cost.maxUsd <= todayLeftUsd;
  return holds
    ? `The next run can cost at most ${formatUsd(cost.maxUsd)}, its cost budget.`
    : `The next run can cost at most ${formatUsd(todayLeftUsd)}, which is all that is left of today's budget.`;
}

function unpricedCeiling({ tokens }: Policy): string {
  const limit = tokens
    ? `Only the budget of ${formatTokens(tokens.max)} tokens limits it.`
    : "It needs a price or a token budget to run.";
  return `No price is known for this model, so the cost and daily budgets cannot count it. ${limit}`;
}
