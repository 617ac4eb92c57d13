import { expect, it } from "vitest";
import { SPAN_SAMPLES } from "./testing/samples.ts";
import { callsOf, movesOf, repliesOf } from "./testing/spans.ts";

const [created, updated, tool] = SPAN_SAMPLES.LangSmith;

it("merges the lines of a span in either order", () => {
  const expected = [
    { text: "When is high tide?" },
    { reply: { usage: { inputTokens: 30 } }, calls: [{ args: { port: "Oban" }, result: { text: "06:40" } }] },
  ];
  expect(movesOf([created, updated, tool])).toMatchObject(expected);
  expect(movesOf([tool, updated, { ...created, outputs: null }])).toMatchObject(expected);
});

it("prefers the server's counts, and takes none from a chain", () => {
  const chain = { id: "root", trace_id: "t1", run_type: "chain", prompt_tokens: 99 };
  expect(repliesOf([chain, created, { ...updated, prompt_tokens: 31, total_cost: "0.5" }])).toMatchObject([
    { usage: { inputTokens: 31 }, costUsd: 0.5 },
  ]);
});

it("reads a tool's error, and its hidden arguments as unknown", () => {
  expect(callsOf([{ ...tool, inputs: {}, outputs: null, error: "closed" }])).toMatchObject([
    { args: null, result: { text: "closed", failed: true } },
  ]);
});
