/** What a release stored must open whole in every later one. Each release adds a folder, and none is ever edited. */
import { readdirSync, readFileSync } from "node:fs";
import { expect } from "@playwright/test";
import { test } from "../support/app.ts";
import { loopscope } from "../support/cli.ts";
import { restoreDatabase } from "../support/database.ts";

for (const release of readdirSync("e2e/fixtures")) {
  const read = (name) => readFileSync(`e2e/fixtures/${release}/${name}`, "utf8");

  async function expectAllOfIt(page, app) {
    const { version: _mayRise, ...backup } = JSON.parse(read("backup.json"));
    await page.goto("/#/runs");
    await page.getByRole("link", { name: backup.runs.find(({ settings }) => settings).title }).click();
    await expect(app.outcome).toContainText("no progress");
    backup.runs.sort((a, b) => a.id.localeCompare(b.id));
    expect(await app.backUp()).toMatchObject(backup);
  }

  test(`the database and settings of ${release} open whole`, async ({ page, app }) => {
    await restoreDatabase(page, JSON.parse(read("database.json")));
    await page.evaluate(
      (items) => void Object.assign(localStorage, items),
      JSON.parse(read("local-storage.json")),
    );
    await page.goto("/#/lessons");
    await expect(page.getByRole("listitem").filter({ hasText: "A step limit" })).toContainText("begun");
    await expectAllOfIt(page, app);
  });

  test(`a backup of ${release} opens whole`, async ({ page, app }) => {
    await app.importFile("backup.json", read("backup.json"));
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
    await expect(app.outcome).toContainText("no progress");
    await expect(page.getByRole("slider", { name: "Step limit" })).toHaveAttribute("aria-valuetext", "7");
  });
}
