import fc from "fast-check";
import { expect, it } from "vitest";
import { importFiles, lines } from "../testing/files.ts";
import { assistant, claudeLine, toolResult, user } from "./testing/samples.ts";

/** A log of `[second, message]` pairs. */
function log(agentId, ...messages) {
  const lane = agentId && { isSidechain: true, agentId };
  return lines(
    messages.map(([second, message]) =>
      claudeLine(`${agentId}${second}`, null, message, {
        timestamp: new Date(Date.UTC(2025, 0, 1, 0, 0, second)).toISOString(),
        ...lane,
      }),
    ),
  );
}
const reply = (id, content = id) => ({ ...assistant(content), id, usage: { input_tokens: 10 } });
const spawn = (id, prompt) => reply(id, [{ type: "tool_use", id, name: "Agent", input: { prompt } }]);
const result = (id, text) => user([toolResult(id, text)]);

const PARENT = log(
  "",
  [0, user("Go.")],
  [1, spawn("p1", "Look.")],
  [8, result("p1", "Seen.")],
  [9, reply("p2")],
);
const FILES = {
  "s1.jsonl": PARENT,
  "s1/subagents/agent-z.jsonl": log(
    "z",
    [2, user("Look.")],
    [3, spawn("z1", "Dig.")],
    [6, result("z1", "Dug.")],
    [7, reply("z2")],
  ),
  "s1/subagents/agent-z.meta.json": '{"agentType":"Explore"}',
  "s1/subagents/agent-b.jsonl": log("b", [4, user("Dig.")], [5, reply("b1")]),
};
const eventsOf = ({ events }, wanted) => events.filter(({ type }) => type === wanted);
const repliesOf = (run) =>
  eventsOf(run, "model-replied").map(({ lane = "main", depth = 0 }) => `${lane} ${depth}`);

it("puts sub-agents into their parent's run by time, in any order of files", async () => {
  const expected = await importFiles(FILES);
  expect([expected.runs.map(repliesOf), expected.problems]).toEqual([
    [["main 0", "z 1", "b 2", "z 1", "main 0"]],
    [],
  ]);
  await fc.assert(
    fc.asyncProperty(fc.shuffledSubarray(Object.entries(FILES), { minLength: 4 }), async (files) => {
      expect(await importFiles(Object.fromEntries(files))).toEqual(expected);
    }),
    { seed: 1, numRuns: 20 },
  );
});

it("takes a depth from the meta file", async () => {
  const meta = { "s1/subagents/agent-b.meta.json": '{"agentType":"fork","spawnDepth":3}' };
  expect(repliesOf((await importFiles({ ...FILES, ...meta })).runs[0])).toContain("b 3");
});

it("does not count the reply that a fork copies, or take its stand-in result", async () => {
  const fork = log("f", [2, spawn("p1", "Look.")], [3, result("p1", "Fork started")], [4, reply("f1")]);
  const [run] = (await importFiles({ "agent-f.jsonl": fork, "s1.jsonl": PARENT })).runs;
  expect(repliesOf(run)).toEqual(["main 0", "f 1", "main 0"]);
  expect(eventsOf(run, "tool-returned")).toMatchObject([{ text: "Seen." }]);
});

it("gives each copy of a session the sub-agents in its own folder", async () => {
  const copies = ["a", "b"].flatMap((top) =>
    Object.entries(FILES).map(([name, text]) => [`${top}/${name}`, text]),
  );
  const { runs } = await importFiles(Object.fromEntries(copies));
  expect(runs.map((run) => repliesOf(run).length)).toEqual([5, 5]);
});

it("keeps sub-agents whose parent is missing, in one run", async () => {
  const { runs } = await importFiles(Object.fromEntries(Object.entries(FILES).slice(1)));
  expect(runs.map(repliesOf)).toEqual([["z 1", "b 2", "z 1"]]);
});

it("reads a sub-agent from progress lines, and from its own file where that is there too", async () => {
  const messages = [user("Look."), spawn("z1", "Dig."), result("z1", "Dug.")].map((message, n) => ({
    type: message.role,
    uuid: `z${n}`,
    message,
  }));
  const progress = messages.map((message, n) => ({
    type: "progress",
    sessionId: "s1",
    uuid: `g${n}`,
    parentUuid: null,
    data: { type: "agent_progress", agentId: "z", message, normalizedMessages: messages.slice(0, n + 1) },
  }));
  const parent = { "s1.jsonl": PARENT + lines(progress) };
  const [alone] = (await importFiles(parent)).runs;
  expect(repliesOf(alone)).toEqual(["main 0", "main 0", "z 1"]);
  expect(eventsOf(alone, "tool-returned")).toMatchObject([{ text: "Seen." }, { text: "Dug." }]);
  expect(await importFiles({ ...FILES, ...parent })).toEqual(await importFiles(FILES));
});
