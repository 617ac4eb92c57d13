import { expect } from "@playwright/test";
import { lines, looping, SEARCH, trajectory } from "../../src/formats/import/testing/files.ts";
import { test } from "../support/app.ts";
import { dumpDatabase } from "../support/database.ts";

const row = (page, name) => page.getByRole("row", { name });

test.beforeEach(async ({ page, app }) => {
  await page.goto("/#/runs");
  const scored = (reward) => ({ extra: { reward } });
  await app.pickFile(
    "week.jsonl",
    lines([
      looping("stuck", scored(0.2)),
      trajectory("brief", [SEARCH], scored(0.9)),
      trajectory("twice", [SEARCH, SEARCH, SEARCH, SEARCH]),
    ]),
  );
  await expect(app.titles).toContainText(["stuck", "twice", "brief"]);
});

test("runs are searched, filtered and sorted, and Back undoes each", async ({ page, app }) => {
  await app.button("Task").click();
  await expect(app.titles).toContainText(["brief", "stuck", "twice"]);
  await app.button("Filter").click();
  await app.choose("Show", "repeats");
  await expect(app.titles).toContainText(["stuck", "twice"]);
  await app.field("Search runs").fill("TWI");
  await expect(app.titles).toContainText(["twice"]);
  await page.goBack();
  await expect(app.titles).toHaveCount(3);
});

test("runs are labelled by keyboard, one after another or all at once", async ({ page, app }) => {
  await app.field("Select stuck").focus();
  for (const key of ["f", "ArrowDown", "s"]) await page.keyboard.press(key);
  await expect(row(page, "stuck")).toContainText("failed");
  await expect(row(page, "twice")).not.toContainText(/succeeded|failed/);
  await expect(row(page, "brief")).toContainText("succeeded");
  await expect(page.getByRole("region", { name: "Waste" })).toContainText("Cost per success: $0.02");

  await app.field("Select all 3 runs").check();
  await app.button("Succeeded").click();
  await expect(page.getByRole("table").getByText("succeeded")).toHaveCount(3);
});

test("a run is renamed, moved to a collection, deleted and brought back", async ({ page, app }) => {
  await app.field("Select stuck").check();
  await app.button("Rename…").click();
  await page.keyboard.press("ControlOrMeta+a");
  await page.keyboard.type("Door hours\n");
  await expect(app.titles.first()).toHaveText("Door hours");
  await app.button("Move…").click();
  await app.field("Collection, or empty for none").fill("Bugs");
  await app.button("Move").click();
  await expect(app.titles).toHaveCount(2);

  await app.choose("Collection", "Bugs");
  await app.field("Select Door hours").check();
  await app.button("Delete").click();
  await expect(row(page, "Door hours")).toBeHidden();
  await app.button("Undo").click();
  await page.getByRole("link", { name: "Door hours" }).click();
  await expect(app.outcome).toContainText("5 tool calls");
});

test("a score in the traces labels the runs that have it", async ({ page, app }) => {
  await app.button("Labels…").click();
  await app.field("A success scores at least").fill("0.5");
  await app.button("Label by score").click();
  await page.keyboard.press("Escape");
  await expect(row(page, "brief")).toContainText("succeeded");
  await expect(row(page, "stuck")).toContainText("failed");
  await expect(row(page, "twice")).not.toContainText(/succeeded|failed/);
});

test("one deletion after another can be undone, also after a look at a run", async ({ page, app }) => {
  for (const name of ["stuck", "twice"]) {
    await app.field(`Select ${name}`).press("Delete");
    await expect(row(page, name)).toBeHidden();
  }
  await app.titles.click();
  await page.goBack();
  for (const count of [2, 3]) {
    await app.button("Undo").click();
    await expect(app.titles).toHaveCount(count);
  }
});

test("Undo is in view on a small screen, and brings back as many runs as it counts", async ({
  page,
  app,
}) => {
  await page.setViewportSize({ width: 390, height: 500 });
  for (const name of ["stuck", "twice"]) {
    await app.field(`Select ${name}`).press("Delete");
    await expect(row(page, name)).toBeHidden();
  }
  await expect(app.button("Undo")).toBeInViewport();
  await expect(page.getByText("1 run deleted.")).toBeVisible();
  await app.button("Undo").dblclick();
  await expect(app.titles).toHaveCount(2);
});

test("labels that were overwritten can be brought back", async ({ page, app }) => {
  await app.field("Select stuck").press("f");
  await expect(row(page, "stuck")).toContainText("failed");
  await app.field("Select all 3 runs").check();
  await app.button("Succeeded").click();
  await app.button("Undo").click();
  await expect(row(page, "stuck")).toContainText("failed");
  await expect(row(page, "twice")).not.toContainText(/succeeded|failed/);
});

test("labelling by score counts the labels that it replaces, and can be undone", async ({ page, app }) => {
  await app.field("Select stuck").press("s");
  await expect(row(page, "stuck")).toContainText("succeeded");
  await app.button("Labels…").click();
  await app.field("A success scores at least").fill("0.5");
  await app.button("Label by score").click();
  await expect(page.getByRole("status", { name: "Labelled" })).toContainText("replaced 1 of your own");
  await page.keyboard.press("Escape");
  await expect(row(page, "stuck")).toContainText("failed");
  await app.button("Undo").click();
  await expect(row(page, "stuck")).toContainText("succeeded");
});

test("a deleted run leaves the disk once no tab can undo it, whatever screen is open", async ({
  page,
  app,
  context,
}) => {
  const isOnDisk = async (text) => JSON.stringify(await dumpDatabase(page)).includes(text);
  await app.field("Select stuck").press("Delete");
  await expect(row(page, "stuck")).toBeHidden();
  const other = await context.newPage();
  await other.goto("/#/settings");
  await other.getByRole("button", { name: "Export everything…" }).waitFor();
  expect(await isOnDisk("stuck")).toBe(true);
  await app.button("Keep the changes").click();
  await expect.poll(() => isOnDisk("stuck")).toBe(false);

  await app.field("Select twice").press("Delete");
  await expect(row(page, "twice")).toBeHidden();
  await app.goTo("Settings");
  await page.reload();
  await expect.poll(async () => (await dumpDatabase(page)).stores.trash.rows).toEqual([]);
});
