// Runs unchanged agents on real clients through `loopscope watch`, against a scripted upstream on loopback.
//
//   python3 -m venv /tmp/watch
//   /tmp/watch/bin/pip install -r checks/watch/requirements.txt
//   PYTHON=/tmp/watch/bin/python npm run check:watch [-- CLIENT...]
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { startUpstream } from "../../src/watch/testing/upstream.js";
import { CASES, script } from "./cases.js";

const BIN = join(import.meta.dirname, "../../dist/node/cli/main.js");
const KEY = "sk-planted-0123456789abcdef";
const WIRES = ["chat", "responses", "anthropic"];
const python = (file) => [process.env.PYTHON ?? "python3", "-B", join(import.meta.dirname, file)];

const CLIENTS = {
  "Python SDKs": { command: python("run_sdks.py"), agents: WIRES },
  "OpenAI Agents": {
    command: python("run_openai_agents.py"),
    agents: ["chat", "responses", "previous_response_id"],
  },
  // It names the answer's tool after the user's own class, so only the policy can say which tool that is.
  LangChain: { command: python("run_langchain.py"), agents: WIRES, tools: { Report: { answer: true } } },
  "Pydantic AI": { command: python("run_pydantic_ai.py"), agents: WIRES },
  "AI SDK": { command: [process.execPath, join(import.meta.dirname, "run-ai-sdk.mjs")], agents: WIRES },
};

const upstream = await startUpstream(script(), { keepsRequests: false });
const env = {
  PATH: process.env.PATH,
  OPENAI_BASE_URL: `${upstream.url}/v1`,
  ANTHROPIC_BASE_URL: upstream.url,
  OPENAI_API_KEY: KEY,
  ANTHROPIC_API_KEY: KEY,
};

async function loopscope(args, input) {
  const running = promisify(execFile)(process.execPath, [BIN, ...args], { env, maxBuffer: 2 ** 28 });
  running.child.stdin.end(JSON.stringify(input));
  return JSON.parse((await running).stdout);
}

function conversationsOf(client, isObserving) {
  const cases = Object.entries(CASES).filter(
    ([, { only = client, observes = false }]) => only === client && observes === isObserving,
  );
  return cases.flatMap(([name, expected]) =>
    CLIENTS[client].agents.flatMap((agent) =>
      (expected.onlyStreamed ? [true] : [false, true]).map((stream) => {
        const { times = 1, followUps = [], typed = false } = expected;
        const task = `${name}: ${agent}, ${stream ? "streamed" : "whole"}.`;
        return { task, agent, stream, typed, messages: [...Array(times).fill(task), ...followUps], expected };
      }),
    ),
  );
}

/** Each written run's title and live verdicts, beside what `replay` and `loops` make of its file. */
async function runsIn(out) {
  const replayed = await loopscope(["replay", out, "--policy", "loops-only", "--json"]);
  const { groups } = await loopscope(["loops", out, "--json"]);
  assert.deepEqual(replayed.unreadable, []);
  return replayed.runs.map(({ id, file, stop, refused }) => {
    const lines = readFileSync(file, "utf8")
      .trimEnd()
      .split("\n")
      .map((line) => JSON.parse(line));
    const events = lines.flatMap((line) => line.events);
    return {
      task: events.find(({ type }) => type === "user-said").text,
      verdicts: events.flatMap(({ verdict }) => (verdict && verdict.action !== "mark" ? verdict : [])),
      hasLoop: groups.some(({ loops }) => loops.some((loop) => loop.id === id)),
      stop,
      refused,
    };
  });
}

function checkOutcome({ answers = ["Done."], runs = {} }, outcome) {
  const matched = outcome.answers?.map((answer, at) => (answers[at]?.test?.(answer) ? answers[at] : answer));
  assert.deepEqual({ ...outcome, answers: matched }, { answers, runs });
}

function checkRuns({ verdicts: expected = [] }, runs) {
  assert.notEqual(runs.length, 0, "No run was written.");
  assert.deepEqual(
    runs.flatMap(({ verdicts }) => verdicts.map(({ guard, action }) => `${guard} ${action}`)),
    expected,
  );
  for (const { verdicts, stop, refused, hasLoop } of runs) {
    const live = verdicts.find(({ action }) => action === "stop");
    const brief = (one) => one && [one.guard, one.toolCall, one.evidence];
    assert.deepEqual(brief(stop), brief(live ?? null));
    assert.deepEqual(
      refused,
      verdicts.flatMap(({ action, toolCall }) => (action === "refuse" ? toolCall : [])),
    );
    if (live || verdicts.length === 0) assert.equal(hasLoop, live !== undefined, "`loops` disagrees.");
  }
}

async function check(client, isObserving) {
  const out = mkdtempSync(join(tmpdir(), "loopscope-"));
  const conversations = conversationsOf(client, isObserving);
  const policy = `${out}.json`;
  writeFileSync(policy, JSON.stringify({ extends: "loops-only", tools: CLIENTS[client].tools }));
  const options = ["--port", "0", "--out", out, "--policy", policy, ...(isObserving ? [] : ["--enforce"])];
  const outcomes = await loopscope(["watch", ...options, "--", ...CLIENTS[client].command], conversations);
  const runs = await runsIn(out);

  let passed = 0;
  for (const [place, { task, expected }] of conversations.entries()) {
    try {
      checkOutcome(expected, outcomes[place]);
      checkRuns(
        expected,
        runs.filter((run) => run.task.startsWith(task)),
      );
      passed += 1;
    } catch ({ message }) {
      console.error(`${client}, ${task}\n${message}`);
      process.exitCode = 1;
    }
  }
  const files = readdirSync(out, { recursive: true, withFileTypes: true }).filter((one) => one.isFile());
  for (const { parentPath, name } of files) assert(!readFileSync(join(parentPath, name)).includes(KEY), name);
  for (const path of [out, policy]) rmSync(path, { recursive: true });
  console.log(`${client}, ${isObserving ? "observing" : "enforcing"}: ${passed} of ${conversations.length}`);
}

const named = process.argv.slice(2);
try {
  for (const client of named.length > 0 ? named : Object.keys(CLIENTS)) {
    assert(client in CLIENTS, `The clients are ${Object.keys(CLIENTS).join(", ")}.`);
    for (const isObserving of [false, true]) await check(client, isObserving);
  }
} finally {
  upstream.close();
}
