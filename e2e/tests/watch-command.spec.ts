import { execFile, spawnSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { promisify } from "node:util";
import { expect } from "@playwright/test";
import { lines, looping } from "../../src/formats/import/testing/files.ts";
import { FEED_ROUTES } from "../../src/formats/watch-feed.ts";
import { textIn } from "../../src/watch/testing/folders.ts";
import { exportOf, searchStep } from "../../src/watch/testing/otlp.ts";
import { calling, obeying } from "../../src/watch/testing/upstream.js";
import { BIN, loopscope } from "../support/cli.ts";
import { test } from "../support/watch.ts";

const KEY = "sk-planted-0123456789abcdef";
const LOOPS = obeying(() => calling("search", { query: "tides" }));
const node = (script) => ["--", process.execPath, "--input-type=module", "-e", script];

/** It knows nothing of Loopscope, and gives up after ten steps. */
const AGENT = node(`
  import OpenAI from "openai";
  const tools = [{ type: "function", function: { name: "search", parameters: { type: "object" } } }];
  const messages = [{ role: "user", content: "When is \\x1b[31mhigh\\ntide?" }];
  for (let step = 0; step < 10; step++) {
    const { choices } = await new OpenAI().chat.completions.create({ model: "gpt-4o", messages, tools });
    const { content, tool_calls: [call] = [] } = choices[0].message;
    if (!call) console.log(content), process.exit(0);
    messages.push(choices[0].message, { role: "tool", tool_call_id: call.id, content: "Nothing found." });
  }
  process.exit(7);`);

function ask(url, messages) {
  return fetch(`${url}/openai/v1/chat/completions`, {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify({ model: "gpt-4o", messages }),
  });
}

/** One step of an agent that searches. Gives the response's status. */
async function step(url, messages) {
  const response = await ask(url, messages);
  const { message } = (await response.json()).choices?.[0] ?? {};
  const results = (message?.tool_calls ?? []).map(({ id }) => ({
    role: "tool",
    tool_call_id: id,
    content: id,
  }));
  if (message) messages.push(message, ...results);
  return message?.tool_calls ? "called" : "stopped";
}

test("an observed agent runs as it would have, and leaves runs that every command reads", async ({
  watch,
  provider,
}) => {
  const upstream = await provider(LOOPS);
  const { ended, out } = await watch(AGENT, { OPENAI_BASE_URL: `${upstream.url}/v1`, OPENAI_API_KEY: KEY });
  const { status, stdout, stderr } = await ended;
  expect([status, stdout]).toEqual([7, ""]);
  expect(stderr).toContain("Policy: loops-only\n  Loop guards: Send once, Duplicates (3 strikes)");
  expect(stderr).toContain("Budgets: none");
  expect(stderr).toContain('loopscope: Would stop "When is \\u001b[31mhigh tide?"');
  expect(stderr).toMatch(/Watched 1 run: 10 model calls, 10 tool calls, about \$0\.\d+\. .*1 stop observed/);
  expect(upstream.requests[0].headers.authorization).toBe(`Bearer ${KEY}`);
  expect(textIn(out) + stderr).not.toContain(KEY);

  for (const command of [["loops"], ["tune"], ["convert", "--to", "csv"]])
    expect(await loopscope(...command, out)).toMatchObject({ status: 0, stderr: "" });
  expect(JSON.parse((await loopscope("replay", out, "--json")).stdout)).toMatchObject({
    runs: [{ modelCalls: 10, stop: { guard: "duplicate" } }],
    unreadable: [],
    passedOver: [],
  });
});

test("an enforced agent ends with an answer, alone on standard output", async ({ watch, provider }) => {
  const upstream = await provider(LOOPS);
  const { ended } = await watch(["--enforce", ...AGENT], {
    OPENAI_API_BASE: `${upstream.url}/v1`,
    OPENAI_API_KEY: KEY,
  });
  expect(await ended).toEqual({
    status: 0,
    stdout: expect.stringMatching(/^[^\n]*What I have so far\.\n$/),
    stderr: expect.stringMatching(
      /Stopped "When is .*Duplicates: [^]* 1 stop\.\n.*loopscope watch --out \S+runs\n$/,
    ),
  });
});

test("a signal reaches the command, whose status is the exit status", async ({ watch }) => {
  const waiting = "console.log('ready'); setInterval(() => {}, 1000);";
  for (const [script, signal, status] of [
    [`process.on("SIGINT", () => process.exit(5)); ${waiting}`, "SIGINT", 5],
    [waiting, "SIGTERM", 143],
  ]) {
    const { child, printed, ended } = await watch(node(script));
    await expect.poll(() => printed.stdout).toBe("ready\n");
    child.kill(signal);
    expect(await ended).toMatchObject({ status, stderr: expect.stringContaining("No new run was seen.") });
  }
  expect(await (await watch(["--", "no-such-program"])).ended).toMatchObject({ status: 127 });
});

test("a killed watch loses no step, and its run goes on and is stopped by hand", async ({
  watch,
  provider,
}) => {
  const upstream = await provider(obeying(({ results }) => calling("read", { page: results.length })));
  const args = ["--enforce", "--openai-url", `${upstream.url}/v1`];
  const messages = [{ role: "user", content: "Read it all." }];
  const first = await watch(args);
  for (let page = 0; page < 3; page += 1) await step(first.url, messages);
  first.child.kill("SIGKILL");
  await first.ended;

  const { url, feed } = await watch(args);
  expect(await step(url, messages)).toBe("called");
  const { runIds } = await feed(FEED_ROUTES.changes());
  const { events } = await feed(FEED_ROUTES.run(runIds[0]));
  expect([runIds.length, events.filter(({ type }) => type === "model-replied").length]).toEqual([1, 4]);
  expect(await feed(FEED_ROUTES.stop(runIds[0]), "POST")).toEqual({});
  expect(await step(url, messages)).toBe("stopped");
});

test("a saved policy file takes effect, and a bad one does not", async ({ watch, provider }, testInfo) => {
  const upstream = await provider(obeying(({ results }) => calling("read", { page: results.length })));
  const file = testInfo.outputPath("policy.json");
  writeFileSync(file, '{ "extends": "loops-only" }');
  const { url, feed, printed } = await watch([
    "--enforce",
    "--policy",
    file,
    "--openai-url",
    `${upstream.url}/v1`,
  ]);
  const messages = [{ role: "user", content: "Read it all." }];
  expect(await step(url, messages)).toBe("called");

  writeFileSync(file, '{ "extends": "loops-only", "steps": { "max": 2 } }');
  await expect.poll(() => printed.stdout).toContain("Budgets: Step limit (2)");
  const waiting = feed(FEED_ROUTES.changes((await feed(FEED_ROUTES.changes())).cursor));
  writeFileSync(file, "{");
  expect((await waiting).status.policyProblem).toContain("not valid JSON");
  await expect.poll(() => printed.stderr).toContain("The last good policy stays in force.");
  expect([await step(url, messages), await step(url, messages)]).toEqual(["called", "stopped"]);
});

test("spans and logs each get one line for their stop, and Ctrl-C prints the summary", async ({
  watch,
}, testInfo) => {
  const logs = testInfo.outputPath("logs");
  mkdirSync(logs);
  const { url, link, child, ended } = await watch(["--follow", logs]);
  expect(await (await fetch(link)).text()).toContain("<title>Loopscope");
  for (let number = 1; number <= 6; number += 1) {
    const body = exportOf(searchStep(number));
    await fetch(`${url}/v1/traces`, {
      method: "POST",
      headers: { "content-type": "application/json" },
      body,
    });
  }
  writeFileSync(`${logs}/agent.jsonl`, lines([looping("cafe")]));
  child.kill("SIGINT");
  const { status, stdout, stderr } = await ended;
  expect([status, stderr, stdout.match(/^Would stop/gm)?.length]).toEqual([0, "", 2]);
  expect(stdout).toContain("Watched 2 runs: 11 model calls, 11 tool calls");
});

test("a wrong call names its cause and exits 2", async () => {
  const out = test.info().outputPath("runs");
  mkdirSync(out);
  for (const [message, ...args] of [
    ["--policy must be", "--policy", "strict"],
    ["--follow must be a folder", "--follow", `${out}-missing`],
    ["--follow cannot be the --out folder", "--follow", out],
    ["--out must be a folder", "--out", "package.json"],
    ["--openai-url must be an address", "--openai-url", "localhost:8000"],
    ["own address", "--port", "1", "--anthropic-url", "http://localhost:1/anthropic"],
  ]) {
    expect(await loopscope("watch", "--port", "0", "--out", out, ...args)).toMatchObject({
      status: 2,
      stderr: expect.stringContaining(message),
    });
  }
});

test("lines wait while the command has the terminal in raw mode, and come live otherwise", async ({
  provider,
}, testInfo) => {
  test.skip(
    !String(spawnSync("script", ["--version"]).stdout).includes("util-linux"),
    "It needs a terminal.",
  );
  const upstream = await provider(() => ({ status: 401, message: "Wrong key." }));
  const agent = testInfo.outputPath("agent.mjs");
  writeFileSync(
    agent,
    `for (const [task, isRaw] of [["Plain", false], ["Drawn", true]]) {
      process.stdin.setRawMode(isRaw);
      const body = JSON.stringify({ model: "gpt-4o", messages: [{ role: "user", content: task }] });
      await fetch(process.env.OPENAI_BASE_URL + "/chat/completions", { method: "POST", body });
      await new Promise((resolve) => setTimeout(resolve, 1000));
      console.log(task + " is over");
    }`,
  );
  const options = `--port 0 --out "${testInfo.outputPath("runs")}" --openai-url ${upstream.url}/v1`;
  const command = `node "${BIN}" watch ${options} -- node "${agent}"`;
  const { stdout } = await promisify(execFile)("script", ["-qec", command, "/dev/null"]);
  expect(stdout).toMatch(
    /Failed "Plain".*401: Wrong key[^]*Plain is over[^]*Drawn is over[^]*Failed "Drawn"/,
  );
});
