import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { findListing, PRICE_LIST, sellerAt } from "./list-price.ts";

it("dates the price list that is installed", () => {
  const { version } = JSON.parse(readFileSync("node_modules/@pydantic/genai-prices/package.json", "utf8"));
  expect(PRICE_LIST.version).toBe(version);
});

it("prices cache reads and writes at their own rates", () => {
  const { price } = findListing("claude-sonnet-4-5", "anthropic");
  const usage = {
    inputTokens: 100_000,
    cacheReadTokens: 80_000,
    cacheWriteTokens: 10_000,
    outputTokens: 1000,
  };
  expect(price.costUsd(usage)).toBeCloseTo(0.01 * 3 + 0.08 * 0.3 + 0.01 * 3.75 + 0.001 * 15, 9);
});

it("reprices the whole call past a tier, and counts reasoning once, as output", () => {
  const { price } = findListing("gemini-2.5-pro", "google");
  const costAt = (inputTokens) => price.costUsd({ inputTokens, outputTokens: 1000, reasoningTokens: 600 });
  expect([costAt(200_000), costAt(200_001)]).toEqual([expect.closeTo(0.26, 4), expect.closeTo(0.515, 4)]);
});

it("knows no price for an unknown model or address", () => {
  expect([findListing("no-such-model", "openai"), sellerAt("https://llm.example.com/v1")]).toEqual([
    undefined,
    undefined,
  ]);
});
