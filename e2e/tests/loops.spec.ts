import { expect } from "@playwright/test";
import { parsePolicy } from "../../src/engine/policy-file.ts";
import { times } from "../../src/engine/testing/made-up-runs.ts";
import { exported, imported } from "../../src/formats/export/testing/runs.ts";
import { lines, SEARCH, trajectory } from "../../src/formats/import/testing/files.ts";
import { test } from "../support/app.ts";

const region = (page, name) => page.getByRole("region", { name, exact: true });
const causes = (page) => region(page, "Causes").getByRole("link");

function asking(task, id, calls, more = {}) {
  const run = trajectory(id, calls, more);
  run.steps[0].message = task;
  return run;
}

const FORBIDDEN = "Error: 403 Forbidden: the token lacks the scope billing.read";
const refused = (calls) => times(calls, (n) => [["get_invoice", { id: `INV-${n}` }, FORBIDDEN]]);
const WEEK = [
  asking("Why was I charged twice?", "9f3a01", refused(12)),
  asking("Send me my invoices", "9f3a02", refused(8)),
  asking("When do you open?", "9f3a03", Array(9).fill(SEARCH)),
  asking("When do you close?", "9f3a04", [SEARCH]),
];

async function openLoops(app, runs = WEEK) {
  await app.importFile("week.jsonl", lines(runs));
  await expect(app.field("Collection")).toHaveValue("week.jsonl");
  await app.goTo("Loops");
}

test("an import leads to its causes, each with an address, and on to a run's loop", async ({ page, app }) => {
  await openLoops(app);
  await expect(region(page, "Waste")).toContainText(/Loops cost \$.*in 3 of 4 runs/);
  await expect(causes(page)).toHaveText([/Same error get_invoice.*2 runs/, /Repeat search.*1 run/]);
  await expect(region(page, "Cause")).toContainText("lacks the scope billing.read");

  await causes(page).last().click();
  await page.reload();
  await expect(region(page, "Runs").getByRole("link")).toHaveText(["When do you open?"]);
  await page.goBack();
  await region(page, "Runs").getByRole("link", { name: "Why was I charged twice?" }).click();
  await expect(page).toHaveURL(/run=.*&loop=1/);
  await expect(app.runTitle).toContainText("Why was I charged twice?");
});

test("a prompt line is copied, and a limit is tried in Tune beside the other guards", async ({
  page,
  app,
}) => {
  await openLoops(app);
  await app.goTo("Tune");
  await app.choose("Preset", "classic");
  await app.goTo("Loops");
  const line = await region(page, "What to change").locator("pre").textContent();
  expect(await app.copy(app.button("Copy"))).toBe(line);
  await app.button("Try in Tune").click();
  await expect(page).toHaveURL(/tune\?collection=week/);
  const { policy } = parsePolicy(JSON.parse(await app.download(app.button("Download policy"))));
  expect(policy).toMatchObject({ errors: { max: 5 }, duplicate: { naive: true } });
  await page.goBack();
  await app.button("Make a scenario from the worst run").click();
  await region(page, "Tools").waitFor();
});

test("runs with no cost are ranked by tokens", async ({ page, app }) => {
  const agent = { name: "helper", model_name: "home-made" };
  await openLoops(app, [trajectory("a", refused(6), { agent })]);
  await expect(region(page, "Causes")).toContainText("most tokens first");
  await expect(region(page, "Waste")).not.toContainText("$");
});

test("with no runs, the real samples open on their loops", async ({ page, app }) => {
  await page.goto("/#/loops");
  await app.button("See real runs").click();
  await expect(page).toHaveURL(/loops\?collection=Real/);
  await expect(region(page, "Waste")).toContainText(/\d runs/);
});

test("the search can be cancelled, and goes on from there", async ({ page, app }) => {
  await app.importFile("week.jsonl", lines(WEEK));
  // The worker is held back, so that there is time to cancel.
  let release;
  const released = new Promise((resolve) => (release = resolve));
  await page.route("**/loops.worker-*", async (route) => route.continue(await released));
  await page.goto("/#/loops");
  await page.reload({ waitUntil: "commit" });
  await app.button("Cancel").click();
  release();
  await expect(page.getByText("Cancelled at")).toBeVisible();
  await app.button("Continue").click();
  await expect(causes(page)).toHaveCount(2);
});

test("a small screen shows the list or one cause", async ({ page, app }) => {
  await page.setViewportSize({ width: 390, height: 700 });
  await openLoops(app);
  await causes(page).first().waitFor();
  await expect(region(page, "Cause")).toBeHidden();
  await causes(page).first().click();
  await expect(region(page, "Cause")).toBeInViewport();
  await page.getByRole("link", { name: "All causes" }).click();
  await expect(causes(page)).toHaveCount(2);
});

test("Runs gives each task its verdict and worst loop, and filters by both", async ({ page, app }) => {
  await app.importFile("week.jsonl", lines(WEEK));
  await expect(app.field("Collection")).toHaveValue("week.jsonl");
  await app.button("Filter").click();
  await page.getByText("Every column").click();
  await expect(page.getByRole("row", { name: "Why was I charged twice?" })).toContainText(
    /9f3a01.*Same error 11 calls wasted.*after call \d+: Same error/,
  );
  await expect(page.getByRole("columnheader", { name: /Policy|Refused|Started/ })).toHaveCount(0);

  await app.choose("Guard", "stall");
  await expect(app.titles).toHaveText([/charged twice/, /my invoices/]);
  await page.goBack();
  await app.choose("Kind of loop", "repeat");
  await expect(app.titles).toHaveText([/When do you open/]);
});

test("samples are offered and called simulated, and their table fits at 1280 px with every column", async ({
  page,
  app,
}) => {
  await page.setViewportSize({ width: 1280, height: 800 });
  await app.open("stuck-repeat");
  await app.runInstantly();
  await page.goto("/#/loops?collection=none");
  await app.button("Use a simulated workload").click();
  await page.getByText("All the runs are simulated.").waitFor();
  await page.goto("/#/runs?sort=-Repeats&columns=all");
  await page
    .getByText(/calls wasted/)
    .first()
    .waitFor();
  await expect(page.getByRole("columnheader")).toHaveCount(14);
  const table = page.getByRole("group", { name: "Run log" });
  expect(await table.evaluate((box) => box.scrollWidth - box.clientWidth)).toBe(0);
});

test("a mark in Tune's chart opens its run", async ({ page, app }) => {
  await app.importFile("one.jsonl", lines([WEEK[3]]));
  await app.goTo("Tune");
  const box = await region(page, "Every run").getByRole("img").locator("path[opacity='0.8']").boundingBox();
  const [x, y] = [box.x + box.width / 2, box.y + box.height / 2];
  await page.mouse.move(x, y);
  await expect(region(page, "Every run")).toContainText("When do you close?");
  await page.mouse.click(x, y);
  await expect(app.runTitle).toContainText("When do you close?");
});

test("a chart is not drawn in the wrong place before it is measured", async ({ page, app }) => {
  const mark = "[aria-label='Every run'] [role=img] path[opacity='0.8']";
  await app.importFile("one.jsonl", lines([WEEK[3]]));
  await page.evaluate((selector) => {
    new MutationObserver(() => {
      window.firstDrawn ??= document.querySelector(selector)?.getAttribute("d");
    }).observe(document.body, { subtree: true, childList: true });
  }, mark);
  await app.goTo("Tune");
  await expect(region(page, "Trade-off")).toBeVisible();
  await expect(page.locator(mark)).toHaveAttribute("d", await page.evaluate(() => window.firstDrawn));
});

for (const screen of ["loops", "tune"])
  test(`${screen} says so where its worker cannot be loaded`, async ({ page, app, context }) => {
    await app.importFile("week.jsonl", lines(WEEK));
    await context.route(new RegExp(`${screen}\\.worker`), (route) => route.abort());
    await page.goto(`/#/${screen}`);
    await page.reload();
    await expect(page.getByRole("alert")).toContainText("could not be loaded");
  });

test("the runs of a Loopscope file lead to their loops, in their own collection or in a typed one", async ({
  page,
  app,
}) => {
  const fileOf = async (id) =>
    exported("loopscope", [
      { ...(await imported(asking(`Task ${id}`, id, refused(8)))), collection: "Theirs" },
    ]);
  for (const [id, typed, collection] of [
    ["a", "", "Theirs"],
    ["b", "Mine", "Mine"],
  ]) {
    await page.goto("/#/runs");
    await app.openImport();
    await app.field("Collection name").fill(typed);
    await app.pickFile("shared.json", await fileOf(id));
    await expect(page).toHaveURL(new RegExp(`collection=${collection}`));
    await app.goTo("Loops");
    await expect(region(page, "Runs").getByRole("link")).toHaveText([`Task ${id}`]);
  }
});

test("search finds tools, errors and words in quotes, and ticks outlast it", async ({ page, app }) => {
  await app.importFile("week.jsonl", lines(WEEK));
  await page.getByRole("button", { name: /^See the/ }).waitFor();
  await app.field("Search runs").fill('get_invoice "lacks the scope" twice');
  await expect(app.titles).toHaveText([/charged twice/]);
  await app.field("Select all 1 run").check();
  await app.field("Search runs").fill('"do you open"');
  await app.field("Select all 1 run").check();
  await expect(page.getByRole("group", { name: "Selected runs" })).toContainText(
    "2 runs1 not in this search",
  );
  await app.button("Compare").click();
  await expect(page.getByRole("region", { name: "What differed" })).toContainText(/charged twice/);
});
