/**
 * What a release stored must open whole in every later one. Each release adds a folder, and none is ever edited. Take its
 * files from the built app and command, and each database with `dumpDatabase`. Leave out the token of `watch`, and put a
 * plain name in place of its folder's path.
 */
import { cpSync, readdirSync, readFileSync } from "node:fs";
import { expect, mergeTests } from "@playwright/test";
import { calling, obeying } from "../../src/watch/testing/upstream.js";
import { test as withApp } from "../support/app.ts";
import { loopscope } from "../support/cli.ts";
import { restoreDatabase } from "../support/database.ts";
import { test as withWatch } from "../support/watch.ts";

const test = mergeTests(withApp, withWatch);

/** `database.json` is the database `loopscope`, and `database-spans.json` is `loopscope-spans`. */
async function restoreBrowser(page, folder) {
  const read = (name) => JSON.parse(readFileSync(`${folder}/${name}`, "utf8"));
  for (const name of readdirSync(folder).filter((one) => one.startsWith("database")))
    await restoreDatabase(page, read(name), name.replace(/^database(.*)\.json$/, "loopscope$1"));
  await page.evaluate((items) => void Object.assign(localStorage, items), read("local-storage.json"));
}

for (const release of readdirSync("e2e/fixtures")) {
  const read = (name) => readFileSync(`e2e/fixtures/${release}/${name}`, "utf8");

  async function expectAllOfIt(page, app) {
    const { version: _mayRise, ...backup } = JSON.parse(read("backup.json"));
    await page.goto("/#/runs");
    const { id, title } = backup.runs.find(({ settings }) => settings);
    await page.locator(`a[href$="run=${id}"]`, { hasText: title }).click();
    await expect(app.outcome).toContainText("Stopped at call");
    backup.runs.sort((a, b) => a.id.localeCompare(b.id));
    expect(await app.backUp()).toMatchObject(backup);
  }

  test(`the database and settings of ${release} open whole`, async ({ page, app }) => {
    await restoreBrowser(page, `e2e/fixtures/${release}`);
    await page.goto("/#/lessons");
    await expect(page.getByRole("listitem").filter({ hasText: "A step limit" })).toContainText("begun");
    await expectAllOfIt(page, app);
  });

  test(`a backup of ${release} opens whole`, async ({ page, app }) => {
    await app.importFile("backup.json", read("backup.json"));
    if (JSON.parse(read("backup.json")).spending) await app.button("Apply these settings").click();
    await expectAllOfIt(page, app);
  });

  test(`a policy file and a link of ${release} keep their settings`, async ({ page, app }) => {
    const { stdout } = await loopscope(
      "run",
      "long-list",
      "--policy",
      `e2e/fixtures/${release}/policy.json`,
      "--json",
    );
    expect(JSON.parse(stdout)).toMatchObject({ guard: "steps", steps: 7 });
    await page.goto(`/${read("link.txt").trim()}`);
    await expect(app.outcome).toContainText("Stopped at call");
    await expect(page.getByRole("slider", { name: "Step limit" })).toHaveAttribute("aria-valuetext", "7");
  });
}

for (const [version, release] of [
  [1, "0.1.0"],
  [2, "0.2.0"],
]) {
  test(`a challenge that was solved with ${release} stays solved`, async ({ page }) => {
    const link = JSON.stringify({ release, policy: { version: 1, extends: "balanced" } });
    await page.goto(`/#/lessons/challenge?policy=${version}.${Buffer.from(link).toString("base64url")}`);
    await expect(page.getByRole("status", { name: "Score" })).toContainText("Solved: 17 of 17");
  });
}

test.describe("what 0.2.0 was the first to store", () => {
  const folder = "e2e/fixtures/0.2.0";
  const read = (name) => readFileSync(`${folder}/${name}`, "utf8");

  test("spending, a theme and work on a lesson are as they were left", async ({ page }) => {
    const [{ day }] = JSON.parse(read("database.json")).stores.spending.rows;
    await page.clock.setFixedTime(`${day}T12:00`);
    await restoreBrowser(page, folder);
    await page.goto("/#/lessons/step-limit");
    await expect(page.getByRole("switch", { name: "Forced answer" })).toBeChecked();
    await expect(page.getByText("Spent today $0.03 of $2.00")).toBeVisible();
    await page.goto("/#/lessons");
    await page.getByText("✓ solved for $1.01").waitFor();
    await expect(page.locator("html")).toHaveAttribute("data-theme", "light");
  });

  test("its cache gives way to the runs, and its spans take the rest of their trace", async ({
    page,
    app,
  }) => {
    await restoreBrowser(page, folder);
    await page.goto("/#/loops");
    await expect(page.getByRole("region", { name: "Causes" })).toContainText("Nothing found.");
    await app.importFile("rest-of-trace.json", read("rest-of-trace.json"));
    await expect(app.imported).toHaveText("0 runs added. 1 replaced by a longer log.");
    await page.getByRole("link", { name: "When is high tide?" }).click();
    await expect(app.outcome).toContainText("6 tool calls");
  });

  test("its journals replay", async () => {
    const { runs, unreadable } = JSON.parse(
      (await loopscope("replay", `${folder}/watched`, "--json")).stdout,
    );
    expect(unreadable).toEqual([]);
    expect(runs).toMatchObject([{ toolCalls: 2 }, { toolCalls: 2 }]);
  });

  test("a watched run goes on, and a deleted one stays deleted", async ({ browser, provider, watch }) => {
    cpSync(`${folder}/watched`, test.info().outputPath("runs"), { recursive: true });
    const upstream = await provider(obeying(() => calling("search", { query: "ferries" })));
    const { link, url } = await watch(["--openai-url", `${upstream.url}/v1`]);
    const page = await browser.newPage({ baseURL: url });
    await restoreBrowser(page, folder);
    await page.goto(link.href);
    await fetch(`${url}/openai/v1/chat/completions`, {
      method: "POST",
      headers: { "content-type": "application/json" },
      body: read("next-request.json"),
    });
    await expect(page.getByRole("region", { name: "Watched runs" }).getByRole("link")).toHaveText([
      /Kept3 calls/,
    ]);
    await page.close();
  });
});

test.describe("what 0.3.0 was the first to store", () => {
  const folder = "e2e/fixtures/0.3.0";

  test("an experiment, a learner's guard and their choices are as they were left", async ({ page, app }) => {
    await restoreBrowser(page, folder);
    await page.goto("/#/experiments");
    await expect(page.getByRole("region", { name: "Results" })).toContainText(
      /No change1 of 1.*Classic.*Balanced/,
    );
    await page.goto("/#/lessons/five-ways-to-end");
    await expect(page.getByLabel("Stuck: how does it go on?")).toHaveValue("tell");
    await app.goTo("Lessons");
    expect(await app.copy(app.button("Copy my results"))).toMatch(/^Name: A learner[^]*"Enough."/);
    await page.goto("/#/lessons/challenge");
    await app.button("Write one, and score it").click();
    await expect(page.getByRole("textbox", { name: "Your guard's code" })).toContainText("Enough.");
  });

  test("its journals replay", async () => {
    const { runs } = JSON.parse((await loopscope("replay", `${folder}/watched`, "--json")).stdout);
    expect(runs.map(({ toolCalls }) => toolCalls).toSorted((a, b) => a - b)).toEqual([1, 5]);
  });
});
