import { rmSync } from "node:fs";
import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { AxeBuilder } from "@axe-core/playwright";
import { expect, mergeTests } from "@playwright/test";
import { WATCH_STATE_FOLDER } from "../../src/formats/import/trace-file.ts";
import { exportOf, searchStep } from "../../src/watch/testing/otlp.ts";
import { calling, obeying } from "../../src/watch/testing/upstream.js";
import { test as withApp } from "../support/app.ts";
import { test as withWatch } from "../support/watch.ts";

const test = mergeTests(withApp, withWatch).extend({
  /** Starts `watch` in front of a model that makes the same search for ever. */
  async start({ provider, watch }, provide) {
    const { url } = await provider(obeying(() => calling("search", { query: "tides" })));
    await provide((...args) => watch(["--openai-url", `${url}/v1`, ...args]));
  },
});

/** An agent that takes one step each time it is called, and gives the reply. */
function agentOn(url, task) {
  const messages = [{ role: "user", content: task }];
  const tools = [{ type: "function", function: { name: "search", parameters: { type: "object" } } }];
  return async () => {
    const response = await fetch(`${url}/openai/v1/chat/completions`, {
      method: "POST",
      headers: { "content-type": "application/json" },
      body: JSON.stringify({ model: "gpt-4o", messages, tools }),
    });
    const [{ message }] = (await response.json()).choices;
    const results = (message.tool_calls ?? []).map(({ id }) => ({
      role: "tool",
      tool_call_id: id,
      content: "Nothing found.",
    }));
    messages.push(message, ...results);
    return message;
  };
}

async function repeat(step, times) {
  for (let taken = 0; taken < times; taken += 1) await step();
}

const connectionOf = (page) => page.getByRole("status", { name: "Connection" });
const runsOf = (page) => page.getByRole("region", { name: "Watched runs" }).getByRole("link");

test("the static app says how to start, and never asks for the feed", async ({ page, app }) => {
  const asked = [];
  page.context().on("request", (request) => asked.push(request.url()));
  await page.goto("/?token=of-a-course#/lessons");
  await app.goTo("Watch");
  await expect(connectionOf(page)).toContainText("Not connected");
  await expect(page.getByText("loopscope watch -- python agent.py")).toBeVisible();
  await page.waitForLoadState("networkidle");
  expect(asked.filter((url) => /\/feed\/|follow\.worker/.test(url))).toEqual([]);
});

test("an observed run appears, grows and shows where it would have been stopped", async ({
  page,
  app,
  start,
}) => {
  const { link, url } = await start();
  await page.goto(link.href);
  await expect(connectionOf(page)).toContainText("Observing");
  await expect(page).toHaveURL(`${url}/#/watch`);
  const codex = page.getByRole("region", { name: "Codex" }).getByRole("button");
  expect(await app.copy(codex)).toBe(`codex -c openai_base_url="${url}/openai/v1"`);

  const step = agentOn(url, "When is high tide?");
  await step();
  await expect(runsOf(page)).toHaveText([/When is high tide\?1 call/]);
  await expect(app.rows.filter({ hasText: "search" })).toHaveCount(1);
  await repeat(step, 7);
  await expect(runsOf(page)).toHaveText([/8 calls.*Would stop/]);
  await expect(app.outcome).toContainText(/would have stopped at call [3-7]/);
  await expect(app.button("Stop…")).toBeHidden();
  expect((await new AxeBuilder({ page }).analyze()).violations).toEqual([]);

  await app.choose("Preset", "unguarded");
  await expect(app.whatIf).toContainText("would not have stopped");
  await page.reload();
  await app.button("Put in force…").click();
  await expect(page.getByRole("dialog")).toContainText("loopscope watch --policy policy.json");
  await page.keyboard.press("Escape");
  await app.button("Discard changes").click();
  await expect(app.whatIf).toContainText("would have stopped");

  const token = link.searchParams.get("token");
  expect(JSON.stringify(await app.backUp())).not.toContain(token);
});

test("the screen moves on to a new run until the user turns to one", async ({ page, app, start }) => {
  const { link, url } = await start();
  await page.goto(link.href);
  for (const task of ["First", "Second"]) {
    await agentOn(url, task)();
    await expect(app.runTitle).toContainText(task);
  }
  await runsOf(page).filter({ hasText: "First" }).click();
  await agentOn(url, "Third")();
  await expect(runsOf(page)).toHaveText([/Third/, /Second/, /First/]);
  await expect(app.runTitle).toContainText("First");
  await page.goBack();
  await expect(app.runTitle).toContainText("Second");
});

test("an enforced run is stopped by hand, from a second tab", async ({ page, context, app, start }) => {
  const { link, url } = await start("--enforce");
  await page.goto(link.href);
  const step = agentOn(url, "When is high tide?");
  await step();
  await expect(runsOf(page)).toHaveCount(1);

  const second = await context.newPage();
  await second.goto(page.url());
  await expect(connectionOf(second)).toContainText("Enforcing");
  await second.getByRole("button", { name: "Stop…" }).click();
  await second.getByRole("button", { name: "Stop the run" }).dblclick();
  await expect(app.outcome).toContainText("stopped by hand");
  await expect(app.button("Stop…")).toBeHidden();
  expect((await step()).tool_calls).toBeUndefined();

  await page.close();
  await agentOn(url, "And low tide?")();
  await expect(runsOf(second)).toHaveText([/And low tide/, /Stopped/]);
});

test("it follows through restarts, and a deleted run stays deleted", async ({
  page,
  context,
  app,
  start,
}) => {
  const first = await start();
  const { url, link, out } = first;
  const [kept, deleted] = [agentOn(url, "Kept"), agentOn(url, "Deleted")];
  await kept();
  await deleted();
  await page.goto(link.href);
  await expect(runsOf(page)).toHaveCount(2);
  await app.goTo("Runs");
  await page.getByRole("checkbox", { name: "Select Deleted" }).check();
  await app.button("Delete").click();
  await app.goTo("Watch");

  first.child.kill();
  await expect(connectionOf(page)).toContainText("Connection lost");
  await first.ended;
  const second = await start("--port", link.port);
  await deleted();
  await kept();
  await expect(runsOf(page)).toHaveText([/Kept2 calls/]);

  second.child.kill();
  await second.ended;
  rmSync(join(out, WATCH_STATE_FOLDER, "token"));
  const third = await start("--port", link.port);
  await expect(connectionOf(page)).toContainText("Wrong token");
  await deleted();
  await kept();
  await (await context.newPage()).goto(third.link.href);
  await expect(connectionOf(page)).toContainText("Observing");
  await expect(runsOf(page)).toHaveText([/Kept3 calls/]);
});

test("the guards on screen follow the policy file", async ({ page, app, start }, testInfo) => {
  const file = testInfo.outputPath("policy.json");
  await writeFile(file, '{ "extends": "unguarded" }');
  const { link, url } = await start("--policy", file);
  await page.goto(link.href);
  await repeat(agentOn(url, "When is high tide?"), 4);
  await expect(app.whatIf).toContainText("would not have stopped");
  await writeFile(file, '{ "extends": "unguarded", "steps": { "max": 2 } }');
  await expect(app.whatIf).toContainText(/would have stopped \w+ call 2/);
  await writeFile(file, '{ "stepz": 1 }');
  await expect(page.getByRole("alert")).toContainText("stepz");
});

test.describe(() => {
  test.use({ serviceWorkers: "allow" });

  test("a late span rewrites the run on screen, and the service worker keeps out of the feed", async ({
    page,
    app,
    start,
  }) => {
    const { link, url } = await start();
    const send = (spans) =>
      fetch(`${url}/v1/traces`, {
        method: "POST",
        headers: { "content-type": "application/json" },
        body: exportOf(spans),
      });
    await page.goto(link.href);
    await page.waitForFunction(() => navigator.serviceWorker.controller);
    await page.reload();

    await send(searchStep(2, "The later result."));
    const calls = app.rows.filter({ hasText: "search" });
    await expect(calls).toHaveCount(1);
    await send(searchStep(1, "The earlier result."));
    await expect(calls).toHaveCount(2);
    await calls.first().click();
    await app.button("Result").click();
    await expect(app.inspector).toContainText("The earlier result.");

    const cached = await page.evaluate(async () => {
      const stores = await Promise.all(
        (await caches.keys()).map(async (name) => (await caches.open(name)).keys()),
      );
      return stores.flat().map((request) => request.url);
    });
    expect(cached).toContainEqual(expect.stringContaining("index.html"));
    expect(cached.filter((address) => /\/feed\/|token=/.test(address))).toEqual([]);
  });
});

test("hundreds of earlier runs are all read, while one goes on growing", async ({ page, start }) => {
  const { link, url } = await start();
  await Promise.all(Array.from({ length: 320 }, (_, n) => agentOn(url, `Task ${n}`)()));
  const step = agentOn(url, "The newest");
  await step();
  await page.goto(link.href);
  await repeat(step, 2);
  await expect(page.getByRole("region", { name: "Watched runs" })).toContainText("321 runs");
  await expect(runsOf(page).first()).toHaveText(/The newest3 calls/);
  expect(await runsOf(page).count()).toBeLessThan(50);
});

test("a moved limit is put in force, and that is undone", async ({ page, app, start }, testInfo) => {
  const [file, text] = [testInfo.outputPath("policy.json"), '{ "extends": "unguarded", "daily": true }'];
  await writeFile(file, text);
  const { link, url } = await start("--enforce", "--policy", file);
  await page.goto(link.href);
  const step = agentOn(url, "When is high tide?");
  await repeat(step, 3);
  await expect(connectionOf(page)).toContainText("Budget: $5.00 a day.");
  await expect(page.getByText("Spent today")).toBeHidden();

  await app.choose("Preset", "loops-only");
  await app.button("Put in force").click();
  await expect(page.getByText("are not in force yet")).toBeHidden();
  expect(JSON.parse(await readFile(file, "utf8"))).toMatchObject({
    extends: "loops-only",
    daily: { maxUsd: 5 },
  });
  await app.button("Undo").click();
  await expect.poll(async () => JSON.parse(await readFile(file, "utf8")).extends).toBe("unguarded");

  const withoutToken = await fetch(`${url}/feed/policy`, {
    method: "PUT",
    body: "{}",
  });
  expect(withoutToken.status).toBe(401);
});

test("each run shows its state, wherever it is listed", async ({ page, app, provider, watch }) => {
  const turns = {
    Works: calling("search", { query: "tides" }),
    Answers: { text: "At noon." },
    Fails: { status: 401, message: "Wrong key." },
  };
  const upstream = await provider(({ history }) => turns[history[0].text]);
  const { link, url } = await watch(["--budget", "5", "--openai-url", `${upstream.url}/v1`]);
  for (const task of Object.keys(turns)) await agentOn(url, task)().catch(() => undefined);
  await page.goto(link.href);
  await expect(runsOf(page)).toHaveText([/Works.*Working/, /Fails.*Failed/, /Answers.*Answered/]);
  await expect(app.outcome).toContainText("failed: 401: Wrong key");
  await expect(connectionOf(page)).toContainText(/Spent \S+ of a \$5\.00 budget/);

  await app.goTo("Runs");
  await expect(page.getByRole("row", { name: /Answers/ })).toContainText("Answered");
});
