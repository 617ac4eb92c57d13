import { useQuery } from "@tanstack/react-query";
import { stringify } from "safe-stable-stringify";
import type { Spending } from "../../../formats/export/loopscope.ts";
import type { PriceChoice } from "../../../run/prices/price-choice.ts";
import { describeRates } from "../../../run/prices/price.ts";
import { formatUsd } from "../../../run/words.ts";
import { Button } from "../../kit/Button.tsx";
import { Part } from "../../kit/Card.tsx";
import { Failure, Hint } from "../../kit/Text.tsx";
import { useAction } from "../../kit/use-action.ts";
import { useModelChoice } from "../../models/model-choice.ts";
import { useDailyBudget } from "../../settings/daily-budget.ts";
import { applySpending, ownPricesQuery } from "../../settings/spending.ts";

/** A file must not decide what calls may cost, so a backup's settings are shown, and wait for a click. */
export function SpendingOffer({ spending }: { spending: Spending }) {
  const { maxUsd } = useDailyBudget();
  const { prices } = useModelChoice();
  const stored = new Set(useQuery(ownPricesQuery).data?.map((price) => stringify(price)));
  const { act, error } = useAction();
  const changes = [
    ...(spending.dailyUsd === maxUsd
      ? []
      : [`Daily budget: ${formatUsd(spending.dailyUsd)}, in place of ${formatUsd(maxUsd)}`]),
    ...Object.entries(spending.prices)
      .filter(([model, price]) => stringify(price) !== stringify(prices[model]))
      .map(
        ([model, price]) => `Price of ${model.replace(/^(\S+) (.*)/, "$2 at $1")}: ${describePrice(price)}`,
      ),
    ...(spending.ownPrices ?? [])
      .filter((price) => !stored.has(stringify(price)))
      .map((price) => `Price of ${price.model} in traces: ${describeRates(price)}`),
  ];
  if (changes.length === 0) return null;
  return (
    <Part title="Settings in this backup">
      {changes.map((change) => (
        <Hint key={change}>{change}</Hint>
      ))}
      <Button onClick={() => act(() => applySpending(spending))}>Apply these settings</Button>
      <Failure error={error} />
    </Part>
  );
}

function describePrice({ source, asModel, inputUsd, outputUsd }: PriceChoice): string {
  if (source === "own") return `${inputUsd} in and ${outputUsd} out, in dollars per million tokens`;
  return source === "as" ? `the same as ${asModel}` : "the default";
}
