import { expect } from "@playwright/test";
import { test } from "../support/app.ts";

test("the real runs are downloaded only when asked for, and stored once", async ({ page, app }) => {
  const downloads = [];
  page.on("request", (request) => request.url().includes("/real-runs-") && downloads.push(request));
  await page.goto("/#/runs");
  await expect(app.button("See real runs")).toBeVisible();
  expect(downloads).toHaveLength(0);

  await app.button("See real runs").dblclick();
  await expect(app.titles).toHaveCount(8);
  await expect(page.getByText("SmolLM3-3B, a small open model")).toBeVisible();
  await app.openImport();
  await app.button("See real runs").click();
  await expect(app.titles).toHaveCount(8);
  await app.goTo("Loops");
  await expect(page.getByRole("region", { name: "Waste" })).toContainText("were not billed");
});

test("an empty Runs screen offers the real runs, and says when they cannot be downloaded", async ({
  page,
  app,
}) => {
  await page.route("**/real-runs-*.json", (route) => route.abort());
  await page.goto("/#/runs");
  await app.button("See real runs").click();
  await expect(page.getByText("The real runs could not be downloaded")).toBeVisible();
});
