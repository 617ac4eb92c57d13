import { expect, it } from "vitest";
import { importRuns } from "../../formats/import/import-runs.ts";
import { totalsOf } from "../totals.ts";
import { atOwnPrices } from "./own-prices.ts";

async function runOf(...replies) {
  const messages = replies.flatMap(([model, cost]) => [
    { role: "user", content: "Hello" },
    { role: "assistant", content: "Hi", model, usage: { prompt_tokens: 1e6, completion_tokens: 1e5, cost } },
  ]);
  const blob = new Blob([JSON.stringify(messages)]);
  for await (const { run } of importRuns([{ name: "chat.json", stream: () => blob.stream() }])) return run;
}

const PRICES = new Map(
  Object.entries({
    small: { inputUsd: 1, outputUsd: 10 },
    large: { inputUsd: 5, outputUsd: 50 },
    "gpt-4o": { inputUsd: 0, outputUsd: 10 },
  }),
);

it.each([
  ["prices each call by its own model", [["small"], ["gateway/large"], ["small"]], 14],
  ["overrules the price list", [["gpt-4o"]], 1],
  ["keeps a cost that the trace records", [["small", 0.25]], 0.25],
  ["keeps it beside an estimate", [["small", 0.25], ["gpt-4o"]], 1.25],
  ["leaves the total unknown while one model has no price", [["small"], ["other"]], null],
])("%s", async (_, replies, costUsd) => {
  expect(totalsOf((await atOwnPrices(await runOf(...replies), PRICES)).events).costUsd).toBe(costUsd);
});
