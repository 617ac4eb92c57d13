import { expect, it } from "vitest";
import { SPAN_SAMPLES } from "./testing/samples.ts";
import { callsOf, movesOf, repliesOf } from "./testing/spans.ts";

const [{ observations }] = SPAN_SAMPLES.Langfuse;
const [tool, generation] = observations;

it("reads observations once and in time order, though the trace repeats them", () => {
  expect(movesOf([{ trace: { observations }, observations }])).toMatchObject([
    { text: "When is high tide?" },
    {
      reply: { usage: { inputTokens: 30 }, costUsd: 0.01 },
      calls: [{ id: "c1", result: { text: "06:40" } }],
    },
  ]);
});

it("reads a plain span as a tool only where a generation asked for it", () => {
  const plain = { ...tool, type: "SPAN", level: "ERROR" };
  const record = { observations: [generation, plain, { ...plain, id: "s2", name: "route" }] };
  expect(callsOf([record])).toMatchObject([{ tool: "tides", result: { failed: true } }]);
});

it("reads zero usage and cost as unknown", () => {
  const uncounted = { ...generation, inputUsage: 0, outputUsage: 0, totalCost: 0 };
  expect(repliesOf([{ observations: [uncounted] }])).toMatchObject([{ usage: null, costUsd: null }]);
});
