import type { ReactNode } from "react";
import { runCeilingUsdOf, type Policy } from "../../engine/policy.ts";
import { UNKNOWN_PRICE } from "../../run/prices/price.ts";
import { formatTokens, formatUsd } from "../../run/words.ts";
import { Badge } from "../kit/Badge.tsx";
import { Cluster } from "../kit/Layout.tsx";
import { useChosenPrice } from "../models/chosen-model.ts";
import { useDailyBudget, useSpentToday } from "../settings/daily-budget.ts";

/** Shows the most that a paid run can cost, before it starts. */
export function CostCeiling({ policy }: { policy: Policy }) {
  const { data, error } = useChosenPrice();
  if (error || !data?.billed) return null;
  if (data.price !== UNKNOWN_PRICE) return <AtMost subject="The next run" usd={runCeilingUsdOf(policy)} />;
  const { tokens } = policy;
  return (
    <RealMoney>
      No price is known for this model, so the cost and daily budgets cannot count it.{" "}
      {tokens
        ? `Only the budget of ${formatTokens(tokens.max)} tokens limits it.`
        : "It needs a price or a token budget to run."}
    </RealMoney>
  );
}

export function AtMost({ subject, usd }: { subject: string; usd: number }) {
  const todayLeftUsd = Math.max(0, useDailyBudget().maxUsd - (useSpentToday() ?? 0));
  return (
    <RealMoney>
      {subject} can cost at most {formatUsd(Math.min(usd, todayLeftUsd))}
      {usd > todayLeftUsd && ", which is all that is left of today's budget"}.
    </RealMoney>
  );
}

function RealMoney({ children }: { children: ReactNode }) {
  return (
    <Cluster>
      <Badge tone="repeat">real money</Badge>
      <p>{children}</p>
    </Cluster>
  );
}
