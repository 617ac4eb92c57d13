/** Hosted models' prices. The list is large, so this module is loaded on demand. */
import { calcPrice, findProvider, type ModelPrice } from "@pydantic/genai-prices";
import type { Usage } from "../values.ts";
import { plural } from "../words.ts";
import { describeRates, inputPartsOf, type Price } from "./price.ts";

/** The package does not say when it was published. A test keeps this in step with the installed version. */
export const PRICE_LIST = { version: "0.1.13", published: "2026-10-15" };

const DAY_MS = 86_400_000;

export interface Listing {
  price: Price;
  contextWindowTokens: number | null;
}

/** The id in the price list of whoever serves this address. */
export function sellerAt(baseUrl: string): string | undefined {
  return findProvider({ providerApiUrl: baseUrl })?.id;
}

/** Without a seller, the list guesses one from the model's name. */
export function findListing(model: string, seller: string | undefined): Listing | undefined {
  const calculate = (usage: Usage) => calcPrice(toListUsage(usage), model, { providerId: seller });
  const found = calculate({ inputTokens: 0, outputTokens: 0 });
  if (!found) return undefined;

  const { input_mtok: input, output_mtok: output } = found.model_price;
  const rates = describeRates({ inputUsd: baseRate(input), outputUsd: baseRate(output) });
  const tiers = typeof input === "object" ? ", more for long prompts" : "";
  const age = plural(
    Math.max(0, Math.floor((Date.now() - Date.parse(PRICE_LIST.published)) / DAY_MS)),
    "day",
  );
  return {
    price: {
      basis: `${found.provider.name}'s price for ${found.model.name ?? found.model.id}: ${rates}${tiers}. The price list is from ${PRICE_LIST.published}, ${age} old`,
      costUsd: (usage) => calculate(usage)?.total_price ?? null,
    },
    contextWindowTokens: found.model.context_window ?? null,
  };
}

const listings = new Map<string, Listing | undefined>();

/** What a recorded call would cost at today's list price, where its model's name is all that is known. */
export function listCostUsd(model: string, usage: Usage): number | null {
  // Gateways write "openai/gpt-4o".
  if (!listings.has(model))
    listings.set(model, findListing(model, undefined) ?? findListing(model.replace(/^.*\//, ""), undefined));
  return listings.get(model)?.price.costUsd(usage) ?? null;
}

function baseRate(rate: ModelPrice[string]): number {
  return typeof rate === "object" ? rate.base : (rate ?? 0);
}

function toListUsage(usage: Usage) {
  const { uncached, read, write, hourWrite } = inputPartsOf(usage);
  return {
    // The library throws where a server reports more cached tokens than input.
    input_tokens: uncached + read + write + hourWrite,
    cache_read_tokens: read,
    cache_write_tokens: write + hourWrite,
    cache_write_1h_tokens: hourWrite,
    output_tokens: usage.outputTokens,
  };
}
