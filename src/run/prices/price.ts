import type { PriceSetting } from "../run.ts";
import type { Usage } from "../values.ts";

export interface Price {
  /** Where the figures come from, in words for the gauge. */
  basis: string;
  /** Set if the user chose this price. */
  setting?: PriceSetting;
  /** The cost of one call. Rates can be tiered, so summed tokens must never be priced. */
  costUsd(usage: Usage): number | null;
}

/** Anthropic's one-hour cache writes cost this multiple of the model's input price. */
export const HOUR_WRITE_FACTOR = 2;

/** Dollars for a million tokens. Cached tokens with no rate of their own cost as much as any input. */
export interface Rates {
  inputUsd: number;
  outputUsd: number;
  cacheReadUsd?: number;
  cacheWriteUsd?: number;
  /** Twice the rate for input, unless given. */
  cacheWrite1hUsd?: number;
}

/** A call's input, in parts that do not overlap. */
export function inputPartsOf(usage: Usage) {
  const { cacheReadTokens: read = 0, cacheWrite1hTokens: hourWrite = 0, cacheWriteTokens = 0 } = usage;
  const write = Math.max(0, cacheWriteTokens - hourWrite);
  return { uncached: Math.max(0, usage.inputTokens - read - write - hourWrite), read, write, hourWrite };
}

export function describeRates({ inputUsd, outputUsd }: Rates): string {
  return `$${inputUsd} in and $${outputUsd} out per million tokens`;
}

export function priceAtRates(rates: Rates, source: string): Price {
  const { inputUsd, outputUsd, cacheReadUsd = inputUsd, cacheWriteUsd = inputUsd } = rates;
  const { cacheWrite1hUsd = inputUsd * HOUR_WRITE_FACTOR } = rates;
  return {
    basis: `${source}: ${describeRates(rates)}`,
    costUsd(usage) {
      const { uncached, read, write, hourWrite } = inputPartsOf(usage);
      const input =
        uncached * inputUsd + read * cacheReadUsd + write * cacheWriteUsd + hourWrite * cacheWrite1hUsd;
      return (input + usage.outputTokens * outputUsd) / 1e6;
    },
  };
}

/** For models that cost nothing: what a mid-range hosted model would charge. Fixed, so runs reproduce. */
export const TYPICAL_RATES = { inputUsd: 3, outputUsd: 15 };
export const TYPICAL_PRICE = priceAtRates(TYPICAL_RATES, "A typical hosted rate");

export const UNKNOWN_PRICE: Price = { basis: "No price is known for this model", costUsd: () => null };
