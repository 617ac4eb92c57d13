import { expect } from "@playwright/test";
import { calling } from "../../src/agent/models/testing/model-server.ts";
import { appOn, test } from "../support/app.ts";

const KEY = "sk-planted-7c1f9e2b";
const SEARCH = calling("search", { query: "sending goods back" });
const ANSWER = { text: "You have 45 days." };
const SONNET = { provider: "anthropic", model: "claude-sonnet-4-5", key: KEY };

/** Every row of every table, and all that the page keeps in web storage. */
function everythingStored(page) {
  return page.evaluate(async () => {
    const done = (request) =>
      new Promise((resolve) => request.addEventListener("success", () => resolve(request.result)));
    const db = await done(indexedDB.open("loopscope"));
    const tables = await Promise.all(
      [...db.objectStoreNames].map((name) => done(db.transaction(name).objectStore(name).getAll())),
    );
    return JSON.stringify([
      tables,
      Object.entries(localStorage),
      Object.entries(sessionStorage),
      history.state,
    ]);
  });
}

test.beforeEach(({ app }) => app.open("stuck-repeat"));

for (const [provider, model] of [
  ["openai", "gpt-5"],
  ["anthropic", "claude-sonnet-4-5"],
  ["google", "gemini-2.5-pro"],
]) {
  test(`${provider} runs from the browser across origins, at its list price`, async ({
    page,
    app,
    serve,
  }) => {
    const server = await serve(
      (_, number) => [{ ...SEARCH, thinking: { text: "Hm.", signature: "sig-1" } }, ANSWER][number],
      { key: KEY },
    );
    await app.useServer({ ...server, provider, model, key: KEY });
    await app.button("Test connection").click();
    await expect(page.getByText("Connected. It offers 2 models")).toBeVisible();
    await expect(page.getByText("The next run can cost at most $1.00")).toBeVisible();

    await app.run();
    await expect(app.outcome).toContainText("Completed");
    await page.getByText("Where the cost comes from").click();
    await expect(page.getByRole("region", { name: "Cost gauge" })).toContainText(
      /real money.*price list is from .* days? old/,
    );
    await expect(page.getByText(/Spent today \$0\.00[12] of \$5\.00/)).toBeVisible();
    expect(JSON.stringify(server.requests[1].body)).toContain("sig-1");
  });
}

test("a key reaches its endpoint and nothing else, even where the provider echoes it", async ({
  page,
  app,
  serve,
}) => {
  const [logged, sent] = [[], []];
  page.on("console", (message) => logged.push(message.text()));
  page.on("request", (request) =>
    sent.push([request.url(), JSON.stringify(request.headers()), request.postData()].join(" ")),
  );
  const server = await serve((_, number) =>
    number === 0
      ? { ...SEARCH, text: `Your key is ${KEY}` }
      : { status: 401, message: `Incorrect key ${KEY}` },
  );
  const other = await serve(() => ANSWER);

  await app.useServer({ ...server, ...SONNET });
  await app.run();
  await expect(app.outcome).toContainText("Incorrect key [your key]");
  const exported = [await app.download(), page.url()];
  await page.getByText("Policy file").click();
  exported.push(await app.download(app.button("Download policy")));

  await app.choose("Model", "compatible");
  await app.field("Base URL").fill(other.baseUrl);
  await app.field("Model name").fill("m");
  await app.run();
  await expect(app.outcome).toContainText("Completed");

  const stored = await everythingStored(page);
  expect(stored).toContain("Incorrect key");
  expect([stored, ...exported, ...logged].filter((text) => text.includes(KEY))).toEqual([]);
  expect(
    new Set(
      sent.filter((request) => request.includes(KEY)).map((request) => request.startsWith(server.baseUrl)),
    ),
  ).toEqual(new Set([true]));
});

test("a key is remembered only on request, and can be forgotten", async ({ page, app }) => {
  const keyField = page.getByLabel("API key", { exact: true });
  const reopen = async () => {
    await page.reload();
    await app.choose("Model", "openai");
  };
  await app.choose("Model", "openai");
  await keyField.fill(KEY);
  await reopen();
  await expect(keyField).toBeEmpty();

  await keyField.fill(KEY);
  await page.getByRole("switch", { name: "Remember it here" }).check();
  await reopen();
  await expect(keyField).toHaveValue(KEY);

  await app.goTo("Settings");
  await page.getByRole("button", { name: /^Forget the key/ }).click();
  expect(await everythingStored(page)).not.toContain(KEY);
});

test("two tabs cannot together pass the daily budget, and deleting runs refunds nothing", async ({
  page,
  app,
  serve,
  context,
}) => {
  // Each call really costs $0.03, so 10 would use up the $0.30. No reply goes out until both tabs have asked.
  let release;
  const bothHaveAsked = new Promise((resolve) => (release = resolve));
  const server = await serve(async (_, number) => {
    if (number === 1) release();
    await bothHaveAsked;
    return { ...calling("search", { query: `topic ${number}` }), usage: { input: 100, output: 1980 } };
  });
  await app.goTo("Settings");
  await app.enter("Dollars a day", "0.3");

  const apps = [app, appOn(await context.newPage())];
  for (const one of apps) {
    await one.open("stuck-repeat", "unguarded");
    await one.useServer({ ...server, ...SONNET });
  }
  await Promise.all(apps.map((one) => one.run()));
  for (const one of apps) await expect(one.outcome).toContainText("of the daily $0.30");

  expect(server.requests.length).toBe(9);
  await app.goTo("Runs");
  await app.field("Select Stuck on repeat").first().press("Delete");
  await expect(app.field("Select Stuck on repeat")).toHaveCount(1);
  await expect(page.getByText("Spent today $0.27 of $0.30")).toBeVisible();

  await app.goTo("Settings");
  await app.enter("Dollars a day", "0.2");
  await app.goTo("Playground");
  await app.button("Run").click();
  await expect(page.getByRole("alert")).toContainText("Today's budget of $0.20 is used up");
});

test("a paid model with no known price needs a price or a token budget", async ({ page, app, serve }) => {
  await app.choose("Preset", "classic");
  await app.useServer({ ...(await serve(() => ANSWER)), ...SONNET, model: "home-made" });
  await app.button("Run").click();
  await expect(page.getByRole("alert")).toContainText("No price is known for home-made");

  await page.getByText("What it costs").click();
  await app.choose("Price", "own");
  await app.field("$ per million input tokens").fill("100");
  await app.enter("$ per million output tokens", "500");
  await app.run();
  await expect(app.gauge).toHaveAttribute("aria-valuetext", "$0.04 of $1.00");
});

test("changing the model of a paused run keeps its history and counters", async ({ page, app, serve }) => {
  const [first, second] = [await serve(() => SEARCH), await serve(() => ANSWER)];
  await app.useServer(first);
  await app.button("Step").click();
  await expect(app.outcome).toContainText("Paused");
  await app.useServer({ ...second, ...SONNET });
  await app.button("Continue").click();
  await expect(app.outcome).toContainText("Completed");
  await expect(page.getByRole("region", { name: "Cost gauge" })).toContainText("Steps2");
  await expect(app.rows.nth(1)).toContainText("on claude-sonnet-4-5");
  expect(JSON.stringify(second.requests[0].body)).toContain("help/returns");
});

test("a daily budget that another tab lowers holds from the next call", async ({
  page,
  app,
  serve,
  context,
}) => {
  const server = await serve(() => ({ ...SEARCH, usage: { input: 100, output: 1980 } }));
  await app.useServer({ ...server, ...SONNET });
  await app.button("Step").click();
  await expect(app.outcome).toContainText("Paused");
  const tab = await context.newPage();
  await tab.goto("/#/settings");
  await appOn(tab).enter("Dollars a day", "0.04");
  await expect(page.getByText("Spent today $0.03 of $0.04")).toBeVisible();
  await app.button("Continue").click();
  await expect(app.outcome).toContainText("of the daily $0.04");
  expect(server.requests).toHaveLength(1);
});

test("a reload during retries keeps the failed call, its cost and its text", async ({ page, app, serve }) => {
  const server = await serve((_, number) => ({ text: "You have", ending: number ? "hang" : "close" }));
  await app.useServer({ ...server, ...SONNET });
  await app.button("Run").click();
  await expect.poll(() => server.requests.length).toBe(2);
  await page.reload();
  await expect(app.outcome).toContainText("The tab closed");
  await expect(app.gauge).toContainText(/\$0\.0[67]/);
  await app.rows.filter({ hasText: "call failed" }).first().click();
  await expect(app.inspector).toContainText("You have");
});

test("Pause shows at once, and Stop keeps the text that had streamed", async ({ page, app, serve }) => {
  await app.useServer(await serve(() => ({ text: "You have", ending: "hang" })));
  await app.button("Run").click();
  await page.getByText("You have").first().waitFor();
  await app.button("Pause").click();
  await expect(app.outcome).toContainText("Pausing");
  await app.button("Stop").click();
  await app.rows.filter({ hasText: "call failed" }).click();
  await expect(app.inspector).toContainText("You have");
});

test("a server that was marked as free is not taken to be free at another address", async ({ page, app }) => {
  const bills = page.getByRole("switch", { name: "It bills real money" });
  await app.useServer({ baseUrl: "http://127.0.0.1:8080/v1" });
  await bills.check();
  await bills.uncheck();
  await app.field("Base URL").fill("https://models.example/v1");
  await expect(bills).toBeChecked();
});
