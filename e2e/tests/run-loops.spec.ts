import { AxeBuilder } from "@axe-core/playwright";
import { expect } from "@playwright/test";
import { calling } from "../../src/agent/models/testing/model-server.ts";
import { lines, SEARCH, trajectory } from "../../src/formats/import/testing/files.ts";
import { test } from "../support/app.ts";

const REFUSAL = "403: the token lacks the scope billing.read";
const times = (count, make) => Array.from({ length: count }, (_, place) => make(place));
const reading = (n) => ["read_page", { id: n }, times(30, (word) => `w${n}x${word}`).join(" ")];

function refused() {
  const invoices = times(8, (n) => ["get_invoice", { id: `INV-${n}` }, JSON.stringify({ error: REFUSAL })]);
  const run = trajectory("refused", [SEARCH, ...invoices]);
  for (const step of run.steps.slice(2)) step.observation.results[0].extra = { is_error: true };
  return run;
}

async function openImported({ page, app }, run) {
  await app.importFile("run.jsonl", lines([run]));
  await page.getByRole("table").locator("a[href*='run=']").first().click();
  await app.rows.first().waitFor();
}

const band = (page, name = "") => page.getByRole("button", { name: `Loop: ${name}` });
const card = (page) => page.getByRole("region", { name: "Loop", exact: true });

test.use({ viewport: { width: 1280, height: 720 } });

test("a run that is refused eight times shows the words, the cause and the guard", async ({ page, app }) => {
  await openImported({ page, app }, refused());
  await expect(app.rows.filter({ hasText: "same error" })).toHaveCount(7);
  await expect(app.rows.filter({ hasText: "INV-0" }).getByText(REFUSAL)).toBeInViewport();
  await expect(app.inspector).toContainText("as 4 earlier calls, from call 2 on. The call was different");
  await expect(app.inspector.getByText(REFUSAL)).toBeInViewport();
  await expect(app.outcome).toContainText("Give the tool its permission.");
  await expect(page.getByText("would stop it")).toBeInViewport();

  await band(page, "Same error, calls 2–9").click();
  await expect(page).toHaveURL(/&loop=2$/);
  await expect(card(page)).toContainText(/Calls 2 to 9 met the same error.*billing\.read.*Waste: 7 calls/);
  expect((await new AxeBuilder({ page }).analyze()).violations).toEqual([]);
  expect(await app.copy(card(page).getByRole("button", { name: "Copy" }))).toContain("same error");

  await page.reload();
  await expect(card(page)).toContainText(REFUSAL);
  await page.goBack();
  await expect(card(page)).toBeHidden();
  await page.keyboard.press("l");
  await expect(card(page)).toBeVisible();
  await page.keyboard.press("Escape");
  await expect(app.inspector).toBeVisible();

  await page.goto(`${page.url()}&loop=77`);
  await expect(page.getByRole("alert")).toContainText("This run has no loop that starts at");
});

test("a limit is applied and run at once, and undone", async ({ page, app }) => {
  await app.open("retry-storm");
  await app.runInstantly();
  await expect(app.outcome).toContainText("at call 5");
  await expect(page.getByText("stopped it")).toBeInViewport();
  await band(page).click();
  const opened = page.url();
  await app.button("Apply and run").dblclick();
  await expect(app.outcome).toContainText("at call 3");

  await app.button("Undo").click();
  await expect(page).toHaveURL(opened);
  await expect(app.outcome).toContainText("at call 5");
  await expect(app.button("Apply and run")).toBeEnabled();
  await expect(app.whatIf).toBeHidden();
  await expect(app.button("Undo")).toBeHidden();
});

test("a prompt line is run on a real model, and a simulated agent is said to ignore it", async ({
  page,
  app,
  serve,
}) => {
  const hasLine = (body) => JSON.stringify(body).includes("Do not repeat a call to search");
  const server = await serve((body) =>
    hasLine(body) ? { text: "I could not find it." } : calling("search", { query: "sending goods back" }),
  );
  await app.open("stuck-repeat");
  await app.runInstantly();
  await band(page).click();
  await expect(card(page)).toContainText("A simulated agent follows a script");
  await app.button("Add to the prompt").click();
  await expect(card(page)).toContainText("The prompt has this line");
  await app.button("Undo").click();
  await expect(app.button("Restore the scenario's prompt")).toBeHidden();

  await app.useServer(server);
  await app.run();
  await expect(app.outcome).toContainText("Stopped");
  await band(page).click();
  await app.button("Apply and run").click();
  await expect(page.getByRole("listbox")).toContainText("I could not find it.");
  expect(server.requests.slice(0, 3).some(({ body }) => hasLine(body))).toBe(false);
});

test("a loop has its band while the run is still going", async ({ page, app }) => {
  await app.open("stuck-repeat", "unguarded");
  await app.choose("Speed", "120x");
  await app.button("Run").click();
  await band(page).click();
  await expect(card(page)).toContainText("still going");
  await expect(app.button("Apply and run")).toBeDisabled();
  await app.button("Stop").click();
  await expect(app.button("Apply and run")).toBeEnabled();
});

test("a long run's map zooms, its timeline takes the whole height, and its commands read as text", async ({
  page,
  app,
}) => {
  const script = ["bash", { command: 'cd src\necho "done"' }, JSON.stringify({ stdout: "one\ntwo" })];
  await openImported({ page, app }, trajectory("long", [script, ...times(91, reading)]));
  await page.getByRole("listbox").press("Home");
  await page.getByRole("listbox").press("ArrowDown");
  await app.button("Result").click();
  await expect(app.inspector.locator("pre")).toHaveText([/cd src\necho "done"/, /one\ntwo/]);

  await app.button("Zoom in").dblclick();
  await expect(page.getByText("Calls 1–23 of 92")).toBeVisible();
  await page.getByRole("listbox").press("End");
  await expect(page.getByText("Calls 70–92 of 92")).toBeVisible();
  await app.button("Show all").click();
  await expect(app.button("Zoom out")).toBeDisabled();

  await app.button("Give the timeline the whole height").click();
  await expect(app.rows.filter({ hasText: "id=76" })).toBeInViewport();
  await app.button("Show the loop map again").click();
  await expect(app.outcome).toBeVisible();
});
