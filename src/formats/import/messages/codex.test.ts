import { expect, it } from "vitest";
import { readRecords } from "../testing/read.ts";
import { CODEX } from "./codex.ts";
import { assistant, callItem, codexLine, outputItem, user } from "./testing/samples.ts";

const item = (payload) => codexLine("response_item", payload);
const count = (total, last) =>
  codexLine("event_msg", {
    type: "token_count",
    info: { total_token_usage: { input_tokens: total }, last_token_usage: { input_tokens: last } },
  });
const movesOf = (...lines) => readRecords(CODEX, lines)[0].moves;
const tokensOf = (...lines) => movesOf(...lines).map((move) => move.reply.usage?.inputTokens);
const [call, output, answer] = [callItem("a"), outputItem("a", "14:05"), assistant("Soon.")].map(item);

it("counts tokens only when the total moves", () => {
  expect(tokensOf(call, count(10, 10), output, count(10, 10), answer, count(30, 20))).toEqual([10, 20]);
});

it("gives a count that is logged early to the reply after it", () => {
  expect(tokensOf(count(10, 10), call, output, count(30, 20), answer)).toEqual([10, 20]);
});

it("keeps counting after the counters reset", () => {
  expect(tokensOf(call, count(90, 90), output, count(0, 0), answer, count(20, 20))).toEqual([90, 20]);
});

it.each([
  ["Exit code: 1\nOutput:\n", true],
  ["Wall time: 1 seconds\nProcess exited with code 2\nOutput:\n", true],
  ['{"output":"","metadata":{"exit_code":1}}', true],
  ["Wall time: 1 seconds\nOutput:\nExit code: 1", false],
])("reads failure from the exit code in %j", (text, failed) => {
  expect(movesOf(call, item(outputItem("a", text)))[0].calls[0].result.failed).toBe(failed);
});

it("keeps a call's failed status when its output arrives", () => {
  const [move] = movesOf(item({ ...callItem("a"), status: "failed" }), output);
  expect(move.calls[0].result).toMatchObject({ text: "14:05", failed: true });
});

it("takes no turns from events, snapshots or a compaction's history", () => {
  const moves = movesOf(
    item(user("<environment_context></environment_context>")),
    item(user("Tide?")),
    codexLine("event_msg", { type: "user_message", message: "Tide?" }),
    item({ type: "ghost_snapshot" }),
    codexLine("compacted", { replacement_history: [user("Tide?")] }),
  );
  expect(moves.map((move) => move.injected ?? move.type)).toEqual([true, false, "compaction"]);
});

it.each([
  ["Script failed\nWall time 0.8 seconds\nOutput:\n", true],
  ["Script completed\nWall time 0.8 seconds\nOutput:\n", false],
  ["Script running with cell ID 4\nWall time 10.0 seconds\nOutput:\n", false],
])("reads a script's outcome from %j", (header, failed) => {
  const parts = [header, "Script failed"].map((text) => ({ type: "input_text", text }));
  expect(movesOf(call, item(outputItem("a", parts)))[0].calls[0].result.failed).toBe(failed);
});

const numbered = (...lines) => lines.map((line, ordinal) => ({ ordinal, ...line }));
const meta = (id, start) => codexLine("session_meta", { id, subagent_history_start_ordinal: start });
const parentLines = [codexLine("turn_context", { model: "gpt-5" }), call, output, count(90, 90)];

it("leaves out the history that a sub-agent inherits, also where files were joined", () => {
  const child = numbered(
    meta("child", 6),
    meta("parent"),
    ...parentLines,
    count(90, 90),
    answer,
    count(110, 20),
  );
  const traces = readRecords(CODEX, [...child, ...numbered(meta("parent"), ...parentLines)]);
  expect(traces).toMatchObject([
    { id: "child", moves: [{ calls: [], reply: { model: "gpt-5", usage: { inputTokens: 20 } } }] },
    { id: "parent", moves: [{ calls: [{ id: "a" }], reply: { usage: { inputTokens: 90 } } }] },
  ]);
});

it("says so where a sub-agent's whole log is inherited", () => {
  expect(readRecords(CODEX, numbered(meta("child", 5), ...parentLines))).toMatchObject([
    { message: expect.stringContaining("its parent's history") },
  ]);
});

const at = (second, ...lines) =>
  lines.map((line) => ({ ...line, timestamp: new Date(1e12 + second * 1000).toISOString() }));
const task = (id) => codexLine("event_msg", { type: "task_started", turn_id: id });
const spawned = (id) =>
  codexLine("session_meta", { id, source: { subagent: { thread_spawn: { depth: 1 } } } });
const idAt = (time) => `0199aaaa-${time}-7000-8000-000000000000`;
const ownLines = [answer, count(110, 20)];

it.each([
  [
    "its turns' ids",
    at(0, spawned(idAt("2000")), task(idAt("1000")), ...parentLines, task(idAt("2001")), ...ownLines),
  ],
  [
    "the words that greet it",
    at(
      0,
      spawned("child"),
      ...parentLines,
      item(outputItem("s", "You are the newly spawned agent.")),
      ...ownLines,
    ),
  ],
  ["the first pause", [...at(0, spawned("child"), task(), ...parentLines, task()), ...at(5, ...ownLines)]],
])("finds where an older sub-agent's copied history ends by %s", (_, log) => {
  expect(movesOf(...log)).toMatchObject([{ calls: [], reply: { usage: { inputTokens: 20 } } }]);
});

it("keeps all the work of an older sub-agent that copied nothing", () => {
  const log = [...at(0, spawned("child"), task()), ...at(4, ...parentLines), ...at(9, ...ownLines)];
  expect(tokensOf(...log)).toEqual([90, 20]);
});
