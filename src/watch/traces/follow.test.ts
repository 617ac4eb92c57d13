import { appendFileSync, mkdirSync, utimesSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, it } from "vitest";
import {
  assistant,
  callItem,
  claudeLine,
  codexLine,
  geminiCall,
  geminiHeader,
  geminiReply,
  toolResult,
  user,
} from "../../formats/import/messages/testing/samples.ts";
import { lines, looping } from "../../formats/import/testing/files.ts";
import { scratchFolder } from "../testing/folders.ts";
import { watching } from "../testing/whole-watch.ts";

const SESSION = "project/0a1b2c3d-0000-4000-8000-0123456789ab";
const WAIT = { timeout: 20_000 };
const line = (uuid, message, more = {}) => lines([claudeLine(uuid, null, message, more)]);
const calling = (id) => ({ ...assistant([{ type: "tool_use", id, name: "Read", input: { path: id } }]), id });
const OPENING = line("u1", user("Go.")) + line("a1", calling("c1"));
const lanesOf = ({ events }) => [...new Set(events.map(({ lane }) => lane))];

async function following({ before, ...setup } = {}) {
  const logs = scratchFolder();
  function write(name, text) {
    mkdirSync(dirname(join(logs, name)), { recursive: true });
    appendFileSync(join(logs, name), text);
    return join(logs, name);
  }
  before?.(write);
  const watch = await watching({ following: [logs], folder: join(logs, "runs"), ...setup });
  const lastEvents = async () => (await watch.runs()).map(({ events }) => events.at(-1));
  return { ...watch, logs, write, lastEvents };
}

it("grows an open run from a new log in a new folder, and waits for a line that is half written", async () => {
  const { write, runs, lastEvents, problems } = await following();
  const result = line("u2", user([toolResult("c1", "The text.")]));
  write(`${SESSION}.jsonl`, OPENING + result.slice(0, 40));
  await expect.poll(lastEvents, WAIT).toMatchObject([{ type: "tool-requested" }]);
  write(`${SESSION}.jsonl`, result.slice(40));
  await expect.poll(lastEvents, WAIT).toMatchObject([{ type: "tool-returned", text: "The text." }]);
  expect([await runs(), problems]).toMatchObject([
    [{ status: "open", source: { format: "Claude Code" } }],
    [],
  ]);
});

it("puts a sub-agent's log into its parent's run", async () => {
  const { write, lastEvents } = await following({ before: (add) => add(`${SESSION}.jsonl`, OPENING) });
  write(`${SESSION}/subagents/agent-z.jsonl`, line("z1", calling("c2"), { isSidechain: true, agentId: "z" }));
  await expect.poll(lastEvents, WAIT).toMatchObject([{ id: "c2", lane: "z" }]);
});

it("joins Codex's sub-agents to a parent from another day, with those that have long ended", async () => {
  const rollout = (id, parent) =>
    lines([
      codexLine("session_meta", { id, parent_thread_id: parent }),
      codexLine("response_item", callItem(id)),
    ]);
  const { write, runs } = await following({
    before(add) {
      utimesSync(add("01/rollout-a.jsonl", rollout("a")), 1, 1);
      utimesSync(add("01/rollout-b.jsonl", rollout("b", "a")), 1, 1);
    },
  });
  write("02/rollout-c.jsonl", rollout("c", "b"));
  await expect.poll(async () => (await runs()).map(lanesOf), WAIT).toEqual([[undefined, "b", "c"]]);
});

it("puts a Gemini CLI sub-agent's log into its parent's run", async () => {
  const log = (...header) => lines([geminiHeader(...header), geminiReply("r", geminiCall("a", "14:05"))]);
  const before = (add) => add("chats/session-2025-03-01T10-00-0a1b2c3d.jsonl", log("0a1b2c3d-0000"));
  const { write, runs } = await following({ before });
  write("chats/0a1b2c3d-0000/z.jsonl", log("z", "subagent"));
  await expect.poll(async () => (await runs()).map(lanesOf), WAIT).toEqual([[undefined, "z"]]);
});

it("reads an old log only once it changes, and then whole", async () => {
  const before = (add) => utimesSync(add("old.jsonl", OPENING), 1, 1);
  const untouched = await following({ before });
  await untouched.close();
  expect(await untouched.runs()).toEqual([]);

  const { write, runs } = await following({ before });
  write("old.jsonl", line("u2", user([toolResult("c1", "The text.")])));
  await expect.poll(async () => (await runs())[0]?.events[1].text, WAIT).toBe("Go.");
});

it("keeps a log's runs apart where they share an id, and adds no copies after a restart", async () => {
  const before = (add) => add("trials.jsonl", lines([looping("task"), looping("task")]));
  const { logs, folder, close } = await following({ before });
  await close();
  const again = await watching({ following: [logs], folder });
  await again.close();
  expect((await again.runs()).map(({ status }) => status)).toEqual(["ended", "ended"]);
});

it("reports a bad line once, and says nothing of files that are no logs", async () => {
  const { write, logs, lastEvents, problems } = await following();
  writeFileSync(join(logs, "settings.json"), '{"theme":"dark"}');
  write("a.jsonl", `${OPENING}not JSON\n${line("a2", calling("c2"))}`);
  await expect.poll(lastEvents, WAIT).toMatchObject([{ id: "c2" }]);
  write("a.jsonl", line("a3", calling("c3")));
  await expect.poll(lastEvents, WAIT).toMatchObject([{ id: "c3" }]);
  expect(problems).toEqual([expect.stringMatching(/a\.jsonl: The text from line 3 is not valid JSON/)]);
});

it("says that a log is too large to follow", async () => {
  const { close, runs, problems } = await following({
    before: (add) => add("a.jsonl", OPENING),
    limits: { logBytes: 100 },
  });
  await close();
  expect([await runs(), problems]).toEqual([[], [expect.stringContaining("is followed no further")]]);
});
