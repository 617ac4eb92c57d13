import { expect, it } from "vitest";
import { readRecords } from "../testing/read.ts";
import { MINI_SWE_AGENT } from "./mini-swe-agent.ts";
import { assistant, chatCalls, chatResult, completion, user } from "./testing/samples.ts";

const movesOf = (...messages) =>
  readRecords(MINI_SWE_AGENT, [{ trajectory_format: "mini-swe-agent-1", messages }])[0].moves;
const block = "```bash\nls\n```";

it("runs a reply's one block and reads failure from the return code", () => {
  expect(movesOf(assistant(block), user("<returncode>2</returncode>"))).toMatchObject([
    { calls: [{ tool: "bash", args: { command: "ls" }, result: { failed: true } }] },
  ]);
});

it.each(["No block.", `${block}\n${block}`])(
  "answers %j, which runs nothing, with an injected message",
  (text) => {
    expect(movesOf(user("Task"), assistant(text), user("Give one action."))).toMatchObject([
      { injected: false },
      { calls: [] },
      { injected: true },
    ]);
  },
);

it("takes the actions, usage, cost and time of version 2 from extra", () => {
  const extra = { actions: [{ command: "submit" }], response: completion({}), cost: 0.01, timestamp: 2 };
  expect(movesOf({ ...assistant("Done."), extra }, { role: "exit", content: "diff" })).toMatchObject([
    {
      reply: { model: "gpt-4o", usage: { inputTokens: 50 }, costUsd: 0.01, endMs: 2000 },
      calls: [{ args: { command: "submit" }, result: { text: "diff", failed: false } }],
    },
  ]);
});

it("counts a tool call once although extra lists it too", () => {
  const reply = { ...chatCalls("a"), extra: { actions: [{ command: "ls", tool_call_id: "a" }] } };
  expect(movesOf(reply, { ...chatResult("a", "no"), extra: { returncode: 1 } })).toMatchObject([
    { calls: [{ id: "a", result: { failed: true } }] },
  ]);
});

it("charges for a reply that version 2 could not parse", () => {
  const extra = { interrupt_type: "FormatError", response: completion(assistant("Hm.")) };
  expect(movesOf({ ...user("Give one action."), extra })).toMatchObject([
    { reply: { usage: { inputTokens: 50 } }, calls: [] },
    { injected: true },
  ]);
});
