import { Option } from "commander";
import { InputError } from "../run/input-error.ts";
import type { OwnPrices } from "../run/prices/own-prices.ts";
import { collect } from "./repeated-option.ts";

export function priceOption(): Option {
  return new Option(
    "--price <MODEL=INPUT,OUTPUT[,CACHED]>",
    "a model's price, in dollars a million tokens; may be repeated",
  ).argParser(collect);
}

const DOLLARS = String.raw`\s*\$?(\d+\.?\d*|\.\d+)\s*`;
const PRICE = new RegExp(`^(.+)=${DOLLARS},${DOLLARS}(?:,${DOLLARS})?$`);

export function parsePrices(given: readonly string[] = []): OwnPrices {
  return new Map(
    given.map((text) => {
      const [, model, input, output, cached] = PRICE.exec(text) ?? [];
      if (!model)
        throw new InputError(
          `--price must be MODEL=INPUT,OUTPUT[,CACHED], such as my-model=3,15, not ${text}.`,
        );
      const rates = { inputUsd: Number(input), outputUsd: Number(output) };
      return [model.trim(), { ...rates, ...(cached && { cacheReadUsd: Number(cached) }) }];
    }),
  );
}

export function parseUsd(option: string, text: string): number {
  const usd = Number(new RegExp(`^${DOLLARS}$`).exec(text)?.[1]);
  if (usd > 0) return usd;
  throw new InputError(`${option} must be dollars above 0, such as 5 or 0.50, not ${text}.`);
}
