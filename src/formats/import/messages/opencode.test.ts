import { expect, it } from "vitest";
import { readRecords } from "../testing/read.ts";
import { OPENCODE } from "./opencode.ts";
import { opencodeMessage, opencodeStep } from "./testing/samples.ts";

const movesOf = (...messages) => readRecords(OPENCODE, [{ info: { id: "s" }, messages }])[0].moves;
const reply = (parts, info) => opencodeMessage("assistant", parts, info);

it("reads each step as a model call with its own tokens and cost", () => {
  const older = { cost: 0, tokens: { input: 10, output: 5, reasoning: 3, total: 15 } };
  expect(movesOf(reply([...opencodeStep({}), ...opencodeStep({}, older)], { cost: 9 }))).toMatchObject([
    { reply: { usage: { inputTokens: 50, outputTokens: 8 }, costUsd: 0.01 } },
    { reply: { usage: { inputTokens: 10, outputTokens: 5 }, costUsd: null } },
  ]);
});

it.each([
  [
    { status: "error", error: "No port" },
    { text: "No port", failed: true },
  ],
  [
    { output: "No port", metadata: { exit: 2 } },
    { text: "No port", failed: true },
  ],
  [{ status: "running" }, undefined],
])("reads the outcome of %j", (state, result) => {
  expect(movesOf(reply(opencodeStep(state)))[0].calls[0].result).toEqual(result);
});

it("marks a summary and a pruning as compactions, and skips a request that failed", () => {
  const moves = movesOf(
    reply(opencodeStep({ time: { compacted: 5 } }), { time: { created: 1 } }),
    reply(opencodeStep({}), { time: { created: 6 } }),
    opencodeMessage("user", [{ type: "compaction" }]),
    reply([{ type: "text", text: "So far..." }], { summary: true }),
    reply([], { error: { name: "APIError" } }),
  );
  expect(moves.map(({ type }) => type)).toEqual(["agent", "compaction", "agent", "compaction", "agent"]);
});
