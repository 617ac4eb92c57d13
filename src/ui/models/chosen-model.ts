import { keepPreviousData, useQuery } from "@tanstack/react-query";
import type { Model } from "../../agent/ports.ts";
import { InputError } from "../../run/input-error.ts";
import type { PriceChoice } from "../../run/prices/price-choice.ts";
import { priceAtRates, type Price } from "../../run/prices/price.ts";
import { HOSTED } from "./kinds/hosted.tsx";
import { IN_BROWSER } from "./kinds/in-browser.ts";
import type { ModelKind } from "./kinds/kind.ts";
import { priceChoiceOf, useModelChoice, type ModelChoice } from "./model-choice.ts";

export const MODEL_KINDS: Record<string, ModelKind> = {
  simulated: { label: "Simulated, at hosted prices" },
  webllm: IN_BROWSER,
  ...HOSTED,
};

export interface ChosenModel {
  /** Absent for the simulated model, which each scenario brings along. */
  model?: Model;
  simulatedPrice?: Price;
}

export async function createChosenModel(choice: ModelChoice): Promise<ChosenModel> {
  const price = await priceOf(priceChoiceOf(choice));
  const model = await MODEL_KINDS[choice.kind]?.create?.(choice, price);
  return model ? { model } : { simulatedPrice: price };
}

/** What a model would cost, worked out as for a run. It sends nothing, and needs no key. */
export async function quoteFor(choice: ModelChoice) {
  const kind = MODEL_KINDS[choice.kind];
  const given = await priceOf(priceChoiceOf(choice));
  const price = (await kind?.quote?.(choice, given)) ?? given;
  return { price, billed: price !== undefined && (kind?.isBilled?.(choice) ?? false) };
}

export function useChosenPrice() {
  const choice = useModelChoice();
  return useQuery({
    queryKey: ["price", choice],
    placeholderData: keepPreviousData,
    queryFn: () => quoteFor(choice),
  });
}

export async function priceOf({
  source,
  asModel,
  inputUsd,
  outputUsd,
}: PriceChoice): Promise<Price | undefined> {
  if (source === "default") return undefined;
  if (source === "own") {
    const rates = { inputUsd: parseRate(inputUsd, "input"), outputUsd: parseRate(outputUsd, "output") };
    return { ...priceAtRates(rates, "Your own price"), setting: rates };
  }
  const { findListing } = await import("../../run/prices/list-price.ts");
  const listing = asModel.trim() === "" ? undefined : findListing(asModel.trim(), undefined);
  if (listing) return { ...listing.price, setting: { asModel: asModel.trim() } };
  throw new InputError(
    "Name a hosted model from the price list to price this one as, such as gpt-4o or claude-sonnet-4-5.",
  );
}

export function parseRate(text: string, which: string): number {
  const usd = text.trim().replace(/^\$/, "");
  if (/^(\d+\.?\d*|\.\d+)$/.test(usd)) return Number(usd);
  throw new InputError(`The ${which} price must be dollars for a million tokens, such as 2.50.`);
}
