/** A user's own prices overrule the price list. A cost that a trace itself records stays as it is. */
import type { RunEvent } from "../events.ts";
import { isOutsideRun, type Run } from "../run.ts";
import type { Charge, Usage } from "../values.ts";
import { priceAtRates, type Price, type Rates } from "./price.ts";

export type OwnPrices = ReadonlyMap<string, Rates>;

export function ownPriceOf(model: string, prices: OwnPrices | undefined): Price | undefined {
  // Gateways write "openai/gpt-4o".
  const rates = prices?.get(model) ?? prices?.get(model.replace(/^.*\//, ""));
  return rates && priceAtRates(rates, "Your own price");
}

/** The run as it reads at these prices. It is the same object where they change nothing. */
export async function atOwnPrices(run: Run, prices: OwnPrices): Promise<Run> {
  const { source } = run;
  if (prices.size === 0 || !source || !isOutsideRun(run)) return run;
  // A run does not say which of its costs are estimates. Those that are exactly the list's are.
  const list = source.hasEstimatedCost ? await import("./list-price.ts") : undefined;
  const isListed = (model: string, usage: Usage, costUsd: number) =>
    list?.listCostUsd(model, usage) === costUsd;
  const byLane = new Map<string | undefined, { leg?: string; call?: string }>();
  let hasChanged = false;

  const events = run.events.map((event): RunEvent => {
    const models = byLane.get(event.lane) ?? { ...byLane.get(undefined) };
    byLane.set(event.lane, models);
    if (event.type === "leg-started") models.leg = event.model.name;
    if (event.type === "model-requested") models.call = event.model ?? models.leg;
    const model = models.call ?? "";
    function priced(charge: Charge): Charge {
      const { usage, costUsd } = charge;
      const price = usage && usage.inputTokens > 0 && ownPriceOf(model, prices);
      if (!price || (costUsd !== null && !isListed(model, usage, costUsd))) return charge;
      hasChanged = true;
      return { usage, costUsd: price.costUsd(usage) };
    }
    if (event.type === "model-requested")
      return { ...event, reserved: priced(event.reserved), keptBack: priced(event.keptBack) };
    return "charge" in event && event.charge ? { ...event, charge: priced(event.charge) } : event;
  });
  return hasChanged ? { ...run, source: { ...source, hasEstimatedCost: true }, events } : run;
}
