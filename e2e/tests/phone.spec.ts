import { expect } from "@playwright/test";
import { test } from "../support/app.ts";

const region = (page, name) => page.getByRole("region", { name, exact: true });
const WHOLE = { ratio: 0.99 };

test.use({ viewport: { width: 390, height: 680 } });

test("every tab is in view", async ({ page }) => {
  await page.goto("/#/settings");
  const tabs = page.getByRole("navigation").getByRole("link");
  await expect(tabs).toHaveCount(5);
  for (const tab of await tabs.all()) await expect(tab).toBeInViewport(WHOLE);
});

test("a lesson's run plays in view, and a button leads on to the answer and the fix", async ({
  page,
  app,
}) => {
  await page.goto("/#/lessons/duplicates");
  await page.getByRole("radio").first().check();
  await app.button("Run").click();
  await expect(region(page, "Loop map")).toBeInViewport(WHOLE);

  const signpost = app.button("See the answer, and fix it");
  await expect(signpost).toBeInViewport(WHOLE);
  await expect(region(page, "Loop map")).toBeInViewport(WHOLE);
  await signpost.click();
  await expect(page.getByRole("status", { name: "What happened" })).toBeInViewport(WHOLE);
  await expect(page.getByRole("status", { name: "Goals" })).toBeInViewport();
  await expect(signpost).not.toBeInViewport();
});

test("a call with markers can be read in the timeline, and Compare keeps two runs apart", async ({
  page,
  app,
}) => {
  await app.open("endless-research");
  await app.runInstantly();
  const call = app.rows.filter({ hasText: "refused" }).last().locator("[title]").first();
  expect(await call.evaluate((line) => line.scrollWidth - line.clientWidth)).toBe(0);

  await app.button("Compare with unguarded").click();
  const table = page.getByRole("group", { name: "Aligned timelines" });
  await table.getByText("first difference").waitFor();
  const overflows = (boxes) => boxes.filter((box) => box.scrollWidth > box.clientWidth).length;
  expect(await table.getByRole("cell").or(table).evaluateAll(overflows)).toBe(0);
});
