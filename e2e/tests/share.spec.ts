import { expect } from "@playwright/test";
import { lines, looping } from "../../src/formats/import/testing/files.ts";
import { appOn, test } from "../support/app.ts";

const eventsOf = async (app) => JSON.parse(await app.download()).runs[0].events;

test("a link gives another browser the very same run", async ({ page, app, browser }) => {
  await page.goto("/#/playground?scenario=endless-research&preset=classic&seed=7");
  await page.getByRole("switch", { name: "Step limit" }).uncheck();
  await app.runInstantly();
  const link = await app.copy(await app.more("Copy link"));

  const other = await browser.newPage();
  await other.goto(link);
  await expect(appOn(other).outcome).toHaveText(await app.outcome.textContent());
  expect(await eventsOf(appOn(other))).toEqual(await eventsOf(app));
  await expect(other.getByRole("alert")).toHaveCount(0);
  await other.close();

  for (const [spoilt, message] of [
    [link.slice(0, -30), "This link is damaged"],
    [link.replace("/shared/3.", "/shared/4."), "This link is version 4"],
  ]) {
    await page.goto(spoilt);
    await expect(page.getByRole("alert")).toContainText(message);
    await expect(page).toHaveURL(/#\/playground$/);
  }
});

test("a run exports as a trace, an image and Markdown, with or without its content", async ({
  page,
  app,
}) => {
  await app.open("endless-research");
  await app.runInstantly();
  await (await app.more("Export…")).click();
  await page.getByRole("radio", { name: "ATIF" }).check();
  const download = page.getByRole("button", { name: "Download ATIF" });
  expect(await app.download(download)).toContain("RAG");
  expect((await app.download(app.button("Loop map as PNG"))).slice(1, 4)).toBe("PNG");
  expect(await app.copy(app.button("Copy as Markdown"))).toMatch(/Stopped at call 8[^]*RAG/);

  await (await app.more("Export…")).click();
  await page.getByRole("radio", { name: "ATIF" }).check();
  await page.getByRole("switch", { name: "Leave out prompts" }).check();
  const bare = await app.download(download);
  expect(JSON.parse(bare).steps.length).toBeGreaterThan(8);
  expect(bare).not.toContain("RAG");
});

test("a backup carries runs, labels and scenarios to another browser", async ({
  page,
  app,
  browser,
  baseURL,
}) => {
  await app.importFile("week.jsonl", lines([looping("one"), looping("two")]));
  await app.field("Select two").press("f");
  await expect(page.getByRole("row", { name: "two" })).toContainText("failed");
  await page.getByRole("link", { name: "one" }).click();
  await (await app.more("Make a scenario")).click();
  await expect(page).toHaveURL(/scenarios\/./);
  const backup = await app.backUp();
  expect([backup.runs.length, backup.scenarios.length]).toEqual([2, 1]);

  const other = await browser.newPage({ baseURL });
  await appOn(other).importFile("backup.json", JSON.stringify(backup));
  expect(await appOn(other).backUp()).toEqual(backup);
  await other.close();
});

test("the policy on screen is copied as code for a framework", async ({ page, app }) => {
  await app.open("slow-job", "classic");
  await page.getByText("Policy file").click();
  await app.button("As code…").click();
  expect(await app.copy(app.button("Copy the command"))).toContain("watch --enforce --policy policy.json");
  expect(JSON.parse(await app.download(app.button("Download policy.json"))).extends).toBe("classic");
  await page.getByRole("combobox", { name: "Framework" }).selectOption("pydantic-ai");
  expect(await app.copy(app.button("Copy the code"))).toContain("request_limit=10");
});
