import { expect, it } from "vitest";
import { readUsage } from "./usage.ts";

it("adds up Anthropic's iterations, which hold the compaction that its own figures leave out", () => {
  const iterations = [
    { type: "compaction", input_tokens: 180_000, output_tokens: 3500 },
    { type: "message", input_tokens: 23_000, output_tokens: 1000 },
  ];
  expect(readUsage({ input_tokens: 23_000, output_tokens: 1000, iterations })).toMatchObject({
    inputTokens: 203_000,
    outputTokens: 4500,
  });
});

const reasoning = (tokens) => ({ completion_tokens_details: { reasoning_tokens: tokens } });

it.each([
  ["inside the completion", { total_tokens: 150, ...reasoning(30) }, 50],
  ["outside it", { total_tokens: 180, ...reasoning(30) }, 80],
  ["only in the total", { total_tokens: 950 }, 850],
  ["absent, where the total counts the cache", { total_tokens: 950, cache_read_input_tokens: 800 }, 50],
])("counts reasoning once where it is %s", (_, more, outputTokens) => {
  expect(readUsage({ prompt_tokens: 100, completion_tokens: 50, ...more })).toMatchObject({ outputTokens });
});
