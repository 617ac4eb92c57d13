import { describe, expect, it } from "vitest";
import { importFiles, lines } from "../testing/files.ts";
import {
  callItem,
  codexLine,
  geminiHeader,
  geminiReply,
  opencodeMessage,
  opencodeStep,
} from "./testing/samples.ts";

const codex = (id, parent, depth = 1) => {
  const source = parent ? { subagent: { thread_spawn: { parent_thread_id: parent, depth } } } : "cli";
  return lines([codexLine("session_meta", { id, source }), codexLine("response_item", callItem(id))]);
};
const gemini = (...header) => lines([geminiHeader(...header), geminiReply("r")]);
const opencode = (id, parentID) =>
  lines([{ info: { id, parentID }, messages: [opencodeMessage("assistant", opencodeStep({ output: "" }))] }]);

async function lanesIn(files) {
  const { runs, problems } = await importFiles(Object.fromEntries(files));
  expect(problems).toEqual([]);
  return runs.map(({ id, events }) => [
    id,
    ...events
      .filter(({ type }) => type === "model-replied")
      .map(({ lane = "main", depth = 0 }) => `${lane} ${depth}`),
  ]);
}

describe.each([
  ["Codex", ["a.jsonl", codex("a")], ["b.jsonl", codex("b", "a")]],
  ["Gemini CLI", ["chats/session.jsonl", gemini("a")], ["chats/a/b.jsonl", gemini("b", "subagent")]],
  ["opencode", ["a.json", opencode("a")], ["b.json", opencode("b", "a")]],
])("a sub-agent of %s", (_, parent, child) => {
  it("is a lane of its parent's run, in either order of files", async () => {
    for (const files of [
      [parent, child],
      [child, parent],
    ])
      expect(await lanesIn(files)).toEqual([["a", "main 0", "b 1"]]);
  });

  it("is a run where its parent is missing", async () => {
    expect(await lanesIn([child])).toEqual([["b", "b 1"]]);
  });
});

it("follows a chain of parents, and leaves other sessions alone", async () => {
  const files = { 1: codex("c", "b", 2), 2: codex("b", "a"), 3: codex("a"), 4: codex("z") };
  expect(await lanesIn(Object.entries(files))).toEqual([
    ["a", "main 0", "b 1", "c 2"],
    ["z", "main 0"],
  ]);
});
