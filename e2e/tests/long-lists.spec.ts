import AxeBuilder from "@axe-core/playwright";
import { expect } from "@playwright/test";
import { times } from "../../src/engine/testing/made-up-runs.ts";
import { lines, trajectory } from "../../src/formats/import/testing/files.ts";
import { test } from "../support/app.ts";

test("a long list of runs is walked by keyboard, and keeps the focus when it is scrolled away", async ({
  page,
  app,
}) => {
  await app.importFile(
    "runs.jsonl",
    lines(times(300, (n) => trajectory(`run ${n}`, [["read", { n }, "Text."]]))),
  );
  const table = page.getByRole("group", { name: "Run log" });
  const row = (index) => table.locator(`[aria-rowindex="${index}"]`);
  await expect(page.getByRole("table")).toHaveAttribute("aria-rowcount", "301");
  expect(await app.titles.count()).toBeLessThan(60);

  await row(2).getByRole("checkbox").focus();
  for (let presses = 0; presses < 60; presses += 1) await page.keyboard.press("ArrowDown");
  await expect(row(62).getByRole("checkbox")).toBeFocused();

  await table.evaluate((box) => box.scrollTo(0, box.scrollHeight));
  await expect(row(301)).toBeAttached();
  await page.keyboard.press("ArrowUp");
  await expect(row(61).getByRole("checkbox")).toBeFocused();
  await expect(row(61)).toBeInViewport();
  expect((await new AxeBuilder({ page }).analyze()).violations).toEqual([]);
});

test("a long timeline keeps the selected row in view", async ({ page, app }) => {
  await app.importFile(
    "long.json",
    JSON.stringify(
      trajectory(
        "long",
        times(300, (n) => [["read", { n }, `Page ${n}.`]]),
      ),
    ),
  );
  await page.goto("/#/runs");
  await app.titles.click();
  const selected = app.rows.and(page.locator("[aria-selected=true]"));
  for (const [key, place] of [
    ["End", "301"],
    ["ArrowUp", "300"],
    ["Home", "1"],
  ]) {
    await page.getByRole("listbox").press(key);
    await expect(selected).toHaveAttribute("aria-posinset", place);
    await expect(selected).toBeInViewport();
  }
  expect(await app.rows.count()).toBeLessThan(60);
});
