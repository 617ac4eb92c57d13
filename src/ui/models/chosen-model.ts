import { useQuery, keepPreviousData } from "@tanstack/react-query";
import type { Model } from "../../agent/ports.ts";
import { InputError } from "../../run/input-error.ts";
import type { PriceChoice } from "../../run/prices/price-choice.ts";
import { priceAtRates, type Price } from "../../run/prices/price.ts";
import { keyFor, useKeys } from "./keys.ts";
import { isLocalAccessDenied } from "./local-access.ts";
import { isProvider, priceChoiceOf, serverOf, useModelChoice, type ModelChoice } from "./model-choice.ts";
import { loadedWebLlm } from "./webllm.ts";

export interface ChosenModel {
  /** Absent for the simulated model, which each scenario brings along. */
  model?: Model;
  simulatedPrice?: Price;
}

export async function createChosenModel(choice: ModelChoice): Promise<ChosenModel> {
  const { engine } = choice;
  const price = await priceOf(priceChoiceOf(choice));
  if (engine === "simulated") return { simulatedPrice: price };
  if (engine === "webllm")
    return { model: await loadedWebLlm({ name: choice.webLlm, price, ...choice.sampling.webllm }) };
  return {
    model: await createHosted(
      choice,
      price,
      keyFor(useKeys.getState(), serverOf(choice, engine).baseUrl).secret,
    ),
  };
}

async function createHosted(
  choice: ModelChoice,
  price: Price | undefined,
  apiKey: string,
): Promise<Model | undefined> {
  if (!isProvider(choice.engine)) return undefined;
  const { contextWindow, ...server } = serverOf(choice, choice.engine);
  const { hostedModel } = await import("../../agent/models/hosted/hosted-model.ts");
  return hostedModel({
    ...server,
    ...choice.sampling[choice.engine],
    provider: choice.engine,
    apiKey,
    isLocalAccessDenied,
    price,
    contextWindowTokens: parseContextWindow(contextWindow),
  });
}

/** What the chosen model would cost, worked out as for a run. It sends nothing, and needs no key. */
export function useChosenPrice() {
  const choice = useModelChoice();
  return useQuery({
    queryKey: ["price", choice],
    placeholderData: keepPreviousData,
    async queryFn() {
      const price = await priceOf(priceChoiceOf(choice));
      const isNamed = isProvider(choice.engine) && serverOf(choice, choice.engine).model.trim() !== "";
      const model = isNamed ? await createHosted({ ...choice, sampling: {} }, price, "unused") : undefined;
      return { price: model?.price ?? price, billed: model?.info.billed ?? false };
    },
  });
}

async function priceOf({ source, asModel, inputUsd, outputUsd }: PriceChoice): Promise<Price | undefined> {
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

export function parseContextWindow(text: string): number | undefined {
  if (text.trim() === "") return undefined;
  if (/^\d+$/.test(text.trim()) && Number(text) >= 512) return Number(text);
  throw new InputError("The context window must be a whole number of 512 tokens or more, or empty.");
}
