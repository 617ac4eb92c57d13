import { expect, it } from "vitest";
import { readRecords } from "../testing/read.ts";
import { CLAUDE_CODE } from "./claude-code.ts";
import { assistant, claudeLine, toolResult, toolUse, user } from "./testing/samples.ts";

const movesOf = (...lines) => readRecords(CLAUDE_CODE, lines)[0].moves;

it("joins the lines of a reply across results and takes usage from the last", () => {
  const piece = (id, tokens) => ({
    ...assistant([toolUse(id)]),
    id: "m1",
    usage: { input_tokens: 9, output_tokens: tokens },
  });
  const moves = movesOf(
    claudeLine("1", null, piece("a", 1)),
    claudeLine("2", "1", user([toolResult("a", "14:05")])),
    claudeLine("3", "2", piece("b", 40)),
  );
  expect(moves).toMatchObject([
    { reply: { usage: { inputTokens: 9, outputTokens: 40 } }, calls: [{ id: "a" }, { id: "b" }] },
  ]);
});

it("marks meta lines and command wrappers as injected", () => {
  const moves = movesOf(
    claudeLine("1", null, user("Caveat"), { isMeta: true }),
    claudeLine("2", "1", user("<command-name>/exit</command-name>")),
    claudeLine("3", "2", user("Carry on.")),
  );
  expect(moves.map((move) => move.injected)).toEqual([true, true, false]);
});

it("gives each sub-agent its own lane", () => {
  const side = (uuid, parent) => claudeLine(uuid, parent, user("Go."), { isSidechain: true });
  const moves = movesOf(claudeLine("1", null, user("Go.")), side("2", null), side("3", null), side("4", "2"));
  expect(moves.map((move) => move.lane)).toEqual([undefined, "2", "3", "2"]);
});

it("parts separate sessions and keeps a resumed one whole", () => {
  const traces = readRecords(CLAUDE_CODE, [
    claudeLine("1", null, user("First")),
    claudeLine("2", "1", user("Resumed"), { sessionId: "s2" }),
    claudeLine("3", null, user("Other"), { sessionId: "s3" }),
  ]);
  expect(traces.map(({ id, moves }) => [id, moves.length])).toEqual([
    ["s1", 2],
    ["s3", 1],
  ]);
});

it("reads a repeated line once", () => {
  const line = claudeLine("1", null, user("Go."));
  expect(movesOf(line, line)).toHaveLength(1);
});

it("does not count a synthetic notice as a model call", () => {
  expect(movesOf(claudeLine("1", null, { ...assistant("API Error"), model: "<synthetic>" }))).toMatchObject([
    { reply: null },
  ]);
});
