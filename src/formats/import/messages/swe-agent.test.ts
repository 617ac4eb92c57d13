import { expect, it } from "vitest";
import { readRecords } from "../testing/read.ts";
import { SWE_AGENT } from "./swe-agent.ts";
import { MESSAGE_SAMPLES } from "./testing/samples.ts";

const [record] = MESSAGE_SAMPLES[SWE_AGENT.name];

it("reads the task, the steps and the totals, and leaves out the demonstration", () => {
  expect(readRecords(SWE_AGENT, [record])[0]).toMatchObject({
    system: "Be brief.",
    moves: [{ text: "When is high tide?" }, { calls: [{ tool: "open", args: { command: "open tides" } }] }],
    totals: { usage: { inputTokens: 50, outputTokens: 5 }, costUsd: 0.02 },
  });
});

it("reads the zeros of a replayed run as unknown", () => {
  const info = { model_stats: { tokens_sent: 0, tokens_received: 0, instance_cost: 0 } };
  expect(readRecords(SWE_AGENT, [{ ...record, info }])[0].totals).toEqual({ usage: null, costUsd: null });
});
