import { readFileSync } from "node:fs";
import { expect } from "@playwright/test";
import { appOn, test } from "../support/app.ts";

test("a run outlives a reload, reopens from Runs and downloads as versioned JSON", async ({ page, app }) => {
  await app.open("fix-the-tests", "classic");
  await app.runInstantly();
  const outcome = await app.outcome.textContent();
  await page.reload();
  await expect(app.outcome).toHaveText(outcome);

  await page.goto("/#/runs");
  await page.reload();
  await page.getByRole("link", { name: "Fix the tests" }).click();
  const file = JSON.parse(await app.download());
  expect(file).toMatchObject({
    format: "loopscope",
    version: 1,
    runs: [{ settings: { preset: "classic" } }],
  });
  await expect(app.outcome).toHaveText(outcome);
  await expect(app.field("Preset")).toHaveValue("classic");
});

test("a run whose tab closed reopens as cancelled, with its steps", async ({ page, app, context }) => {
  const other = await context.newPage();
  const otherApp = appOn(other);
  await otherApp.open("long-list");
  for (const steps of [1, 2]) {
    await otherApp.button("Step").click();
    await expect(otherApp.rows).toHaveCount(steps);
    await expect(otherApp.outcome).toContainText("Paused");
  }

  await page.goto("/#/runs");
  await expect(page.getByRole("table")).toContainText("Paused");
  await other.close();
  await expect(page.getByRole("table")).toContainText("Cancelled");
  await page.getByRole("link", { name: "Long list" }).click();
  await expect(app.outcome).toContainText("The tab closed before the run ended.");
});

test("a run that another tab is writing grows on screen, until that tab closes", async ({
  page,
  app,
  context,
}) => {
  await page.goto("/#/runs");
  const other = await context.newPage();
  const otherApp = appOn(other);
  await otherApp.open("long-list");
  await otherApp.button("Step").click();
  await page.getByRole("link", { name: "Long list" }).click();
  await expect(app.rows).toHaveCount(1);
  await expect(otherApp.outcome).toContainText("Paused");
  await otherApp.button("Step").click();
  await expect(app.rows).toHaveCount(2);
  await expect(otherApp.outcome).toContainText("Paused");
  await other.close();
  await expect(app.outcome).toContainText("The tab closed before the run ended.");
});

test("an open library run shows as open, and ends on screen when another tab imports its stop", async ({
  page,
  app,
  context,
}) => {
  const [open, stopped] = readFileSync("src/storage/testing/library-0.1.0.jsonl", "utf8").split("\n");
  await app.importFile("open.json", open);
  await page
    .getByRole("row", { name: /\bQuiet\b/ })
    .getByRole("link")
    .first()
    .click();
  await expect(app.outcome).toContainText("No end has been recorded");
  await appOn(await context.newPage()).importFile("stopped.json", stopped);
  await expect(app.outcome).toContainText("Stopped");
});

test("two tabs keep each other's model settings", async ({ page, app, context }) => {
  const other = appOn(await context.newPage());
  for (const one of [app, other]) {
    await one.open("long-list");
    await one.choose("Model", "compatible");
  }
  await other.field("Model name").fill("theirs");
  await expect(app.field("Model name")).toHaveValue("theirs");
  await page.reload();
  await app.choose("Model", "compatible");
  await expect(app.field("Model name")).toHaveValue("theirs");
});

test("replacing a saved policy and deleting it can be undone", async ({ page, app }) => {
  await app.open("long-list", "classic");
  await page.getByText("Saved policies").click();
  await app.field("Name for this policy").fill("Mine");
  await app.button("Save policy").click();
  await app.choose("Preset", "balanced");
  await app.button("Replace saved policy").click();
  await app.button("Delete Mine").click();
  for (const done of ["deleted", "replaced"]) {
    await page.getByText(`Policy "Mine" ${done}.`).waitFor();
    await app.button("Undo").click();
  }
  await expect(async () => {
    await app.button("Use Mine").click();
    expect(await app.field("Preset").inputValue()).toBe("classic");
  }).toPass();
});

test("the backup dialog says what it leaves out", async ({ page, app }) => {
  await page.goto("/#/settings");
  await app.button("Export everything…").click();
  const dialog = page.getByRole("dialog");
  await expect(dialog).toContainText(/API keys, servers.*stay in this browser/);
  await dialog.getByText("Leave out prompts").click();
  await expect(dialog).toContainText("Your scenarios, experiments and collections are left out too");
});

test("a backup offers its prices and daily budget, which hold only once they are applied", async ({
  page,
  app,
  browser,
  baseURL,
}) => {
  const server = { baseUrl: "https://llm.invalid/v1", model: "home-made" };
  await app.open("stuck-repeat");
  await app.useServer(server);
  await page.getByText("What it costs").click();
  await app.choose("Price", "own");
  await app.field("$ per million input tokens").fill("7");
  await app.enter("$ per million output tokens", "21");
  await app.field("Base URL").fill(`${server.baseUrl}/`);
  await expect(app.field("$ per million input tokens")).toHaveValue("7");
  await app.goTo("Settings");
  await app.enter("Dollars a day", "12");
  await app.field("Model").fill("in-house");
  await app.field("$ per million input tokens").fill("2");
  await app.enter("$ per million output tokens", "4");
  await app.button("Remove the price of in-house").waitFor();
  const backup = await app.backUp();
  expect(backup.spending.ownPrices).toEqual([{ model: "in-house", inputUsd: 2, outputUsd: 4 }]);

  const elsewhere = await browser.newPage({ baseURL });
  const restored = appOn(elsewhere);
  await elsewhere.goto("/#/runs");
  await restored.pickFile("backup.json", JSON.stringify(backup));
  await expect(elsewhere.getByText(/home-made at .*: 7 in and 21 out/)).toBeVisible();
  await restored.goTo("Settings");
  await expect(restored.field("Dollars a day")).not.toHaveValue("12");
  await restored.goTo("Runs");
  await restored.button("Apply these settings").click();
  await expect(restored.button("Apply these settings")).toBeHidden();
  expect((await restored.backUp()).spending).toEqual(backup.spending);
  await elsewhere.close();
});
