import { expect } from "@playwright/test";
import { appOn, test } from "../support/app.ts";

test("a first visit shows two runs and one limit to drag, and Run plays one", async ({ page, app }) => {
  await page.goto("/");
  await expect(page.getByRole("region", { name: "Unguarded" })).toContainText(
    /\$1\d\.\d\d.*200 steps.*no answer/,
  );
  await expect(page.getByRole("region", { name: "Guarded", exact: true })).toContainText(
    /\$0\.0\d.*partial answer/,
  );
  await page.getByRole("slider").press("End");
  await expect(page.getByRole("region", { name: "Guarded", exact: true })).toContainText(
    /\$\d\.\d\d 100 steps/,
  );

  await app.button("Run").click();
  await expect(app.outcome).toContainText("Running");
  await expect(page.getByRole("region", { name: "Cost gauge" })).toContainText("Reserved");
  await expect(app.outcome).toContainText("Stopped at call");
  await expect(app.outcome).toContainText("simulated");
});

test("the timeline, map, gauge and inspector show why a run was stopped", async ({ page, app }) => {
  await app.open("endless-research");
  await expect(app.gauge).toHaveAttribute("aria-valuetext", "$0.00 of $1.00");
  await app.runInstantly();

  await expect(app.gauge).toHaveAttribute("aria-valuetext", "$0.04 of $1.00");
  await expect(
    page.getByLabel(/^Loop map of 8 calls: 4 repeats, 4 with nothing new, and 2 reflections/),
  ).toBeVisible();
  for (const marker of [
    "same as call 2, refused",
    "like call 1, refused",
    "reflection",
    "stopped: Reworded search",
    "forced answer",
  ]) {
    await expect(app.rows.filter({ hasText: marker }).first()).toBeVisible();
  }

  await app.rows.filter({ hasText: "like call 1, refused" }).click();
  await expect(app.inspector).toContainText("Call 4 already tried a rewording");
  await expect(app.inspector.locator("del").first()).toBeVisible();
  await app.button("Go to call 1").click();
  await app.button("Result").click();
  await expect(app.inspector).toContainText("guides/rag-metrics | RAG evaluation metrics");
  await app.button("Sent to model").click();
  await expect(app.inspector).toContainText("Be thorough.");

  await page.getByRole("listbox").press("ArrowDown");
  await expect(app.inspector).toContainText("Call 2");
  await app.button("See its partial answer").click();
  await expect(app.inspector).toContainText("Not verified");
});

test("moving a limit shows where the run would have stopped, and one click runs it", async ({
  page,
  app,
}) => {
  await app.open("endless-research");
  await app.runInstantly();

  await page.getByRole("slider", { name: "Duplicates" }).press("End");
  await expect(app.whatIf).toContainText("would have continued");
  await page.getByRole("slider", { name: "Step limit" }).fill("3");
  await expect(app.whatIf).toContainText("would have stopped after call 4");
  await expect(app.outcome).toContainText("Stopped at call");

  await app.button("Run with these limits").click();
  await expect(app.outcome).toContainText("The limit of 4 steps was reached");
  await expect(app.whatIf).toBeHidden();
});

test("a run can be stepped, continued, paused and stopped", async ({ app }) => {
  await app.open("stuck-repeat", "unguarded");
  for (const steps of [1, 2]) {
    await app.button("Step").click();
    await expect(app.rows).toHaveCount(steps);
    await expect(app.outcome).toContainText("Paused");
  }
  await app.button("Continue").click();
  await expect(app.rows.nth(3)).toBeVisible();
  await app.button("Pause").click();
  await expect(app.outcome).toContainText("Paused");
  await app.button("Stop").click();
  await expect(app.outcome).toContainText("Cancelled");
});

test("a long repeat folds into one row, which opens", async ({ app }) => {
  await app.open("stuck-repeat", "unguarded");
  await app.runInstantly();
  await expect(app.rows).toHaveCount(8);
  await app.rows.filter({ hasText: "194 more" }).click();
  await expect(app.rows.first()).toHaveAttribute("aria-setsize", "201");
});

test("the prompt's switch shows its text and changes what the agent does", async ({ page, app }) => {
  await app.open("endless-research", "unguarded");
  await app.button("Show and edit text").click();
  await page.getByRole("switch", { name: "Say what done means" }).check();
  await expect(page.getByRole("region", { name: "Prompt" })).toContainText("You are done when");
  await app.runInstantly();
  await expect(app.outcome).toContainText(/Completed.*unchecked/);
});

test("a wrong link or setting names the field and what is allowed", async ({ page, app }) => {
  await page.goto("/#/playground?scenario=nope&preset=classic&seed=x");
  await expect(page.getByRole("alert")).toHaveText([
    /no scenario "nope".*endless-research/,
    /seed must be a whole number/,
  ]);
  await expect(app.field("Preset")).toHaveValue("classic");

  await page.getByRole("button", { name: "Step limit" }).click();
  await app.enter("Most steps", "0");
  await expect(page.getByText("Step limit must be a whole number of 1 or more, not 0.")).toBeVisible();
});

test("Back returns to the previous scenario and run", async ({ page, app }) => {
  await app.open("outage");
  await app.runInstantly();
  await app.choose("Scenario", "wanderer");
  await expect(app.outcome).toContainText("Ready");
  await page.goBack();
  await expect(app.outcome).toContainText("Failed");
  await expect(app.field("Scenario")).toHaveValue("outage");
});

test("a link gives the preset that it names, and Back and a reload keep changed limits", async ({
  page,
  app,
}) => {
  const limit = page.getByRole("slider", { name: "Step limit" });
  await app.open("wanderer");
  await limit.fill("2");
  await app.runInstantly();
  await app.choose("Preset", "classic");
  await page.reload();
  await expect(app.whatIf).toContainText("would have continued");
  await expect(app.field("Preset")).toHaveValue("classic");
  await page.goBack();
  await expect(limit).toHaveAttribute("aria-valuetext", "3");
  await app.open("slow-job");
  await expect(limit).toHaveAttribute("aria-valuetext", "25");
});

test("what-if says that it cannot test retries", async ({ page, app }) => {
  await app.open("flaky-network");
  await app.runInstantly();
  await page.getByText("more guards").click();
  await page.getByRole("switch", { name: "Retries" }).uncheck();
  await app.whatIfWhy.getByText("Why").click();
  await expect(app.whatIfWhy).toContainText(/This run cannot test:.*Retries/);
});

test("leaving by the address bar keeps the scenario and preset", async ({ page, app }) => {
  await app.open("slow-job", "classic");
  await expect(app.field("Preset")).toHaveValue("classic");
  // The Playground is drawn again after the address has changed, and before the event that says so.
  await page.getByRole("switch", { name: "Step limit" }).evaluate((toggle) => {
    location.hash = "#/settings";
    toggle.click();
  });
  await page.getByRole("region", { name: "Storage" }).waitFor();
  await app.goTo("Playground");
  await expect(page).toHaveURL(/scenario=slow-job&preset=classic/);
});

for (const [scenario, row, why] of [
  ["broken-record", /repeated text/, "does not count as an answer"],
  ["nagging-hook", "warned", "The model was told"],
  ["passing-the-buck", "stopped: Delegation", "handed down from sub-agent to sub-agent 6 times"],
]) {
  test(`the timeline and the inspector explain ${scenario}`, async ({ app }) => {
    await app.open(scenario);
    await app.runInstantly();
    await app.rows.filter({ hasText: row }).click();
    await expect(app.inspector).toContainText(why);
  });
}

test("a task, a prompt, limits and rules outlast a reload and another preset or scenario", async ({
  page,
  app,
}) => {
  const limit = page.getByRole("slider", { name: "Step limit" });
  await app.open("lost-reply");
  await app.runInstantly();
  await page.getByText("Rules per tool").click();
  await page.getByText("send_email · send").click();
  await page.getByRole("switch", { name: "Needs approval" }).first().check();
  await app.choose("Preset", "classic");
  await limit.fill("2");
  await app.button("Type your own task").click();
  await page.getByLabel("Your task").fill("Order tea.");
  await app.button("Show and edit text").click();
  await page.getByLabel("System prompt").fill("Be brief.");

  await app.goTo("Settings");
  await page.reload();
  await app.goTo("Playground");
  await expect(app.outcome).toContainText("Completed");
  await page.reload();
  await expect(app.outcome).toContainText("Completed");
  await expect(limit).toHaveAttribute("aria-valuetext", "3");
  await app.choose("Scenario", "wanderer");
  await expect(page.getByLabel("Your task")).toHaveValue("Order tea.");
  await app.choose("Scenario", "lost-reply");
  await app.button("Show and edit text").click();
  await expect(page.getByLabel("System prompt")).toHaveValue("Be brief.");

  await app.button("Use the scenario's task").click();
  await app.runInstantly();
  await expect(app.outcome).toContainText("send_email needs a person's approval");
});

test("a number is taken only once it is whole, and a rejected one changes nothing", async ({ page, app }) => {
  const budget = app.field("Dollars a day");
  await page.goto("/#/settings");
  for (const [typed, said, kept] of [
    ["1,50", "Write 1.50 or 150", "5"],
    ["$2", "Daily budget", "2"],
    ["50,000", "Read as 50000", "50000"],
  ]) {
    await budget.clear();
    await budget.pressSequentially(typed);
    await budget.blur();
    await expect(page.getByText(said).first()).toBeVisible();
    await page.reload();
    await expect(budget).toHaveValue(kept);
  }
});

test("another tab shows a paused run as paused", async ({ page, app, context }) => {
  await app.open("stuck-repeat", "unguarded");
  await app.button("Step").click();
  await expect(app.outcome).toContainText("Paused");
  const tab = await context.newPage();
  await tab.goto(page.url());
  await expect(appOn(tab).outcome).toContainText("Paused in another tab");
  await appOn(tab).goTo("Runs");
  await expect(tab.getByRole("table")).toContainText("Paused");
  await app.choose("Speed", "1x");
  await app.button("Continue").click();
  await expect(tab.getByRole("table")).toContainText("Running");
});

test("a what-if is an estimate once the prompt has changed", async ({ page, app }) => {
  await app.open("endless-research");
  await app.runInstantly();
  await page.getByRole("slider", { name: "Step limit" }).fill("0");
  await expect(app.whatIf).toContainText("would have stopped");
  await expect(app.whatIf).not.toContainText("estimate");
  await page.getByText("Say what done means").click();
  await app.whatIfWhy.getByText("Why").click();
  await expect(app.whatIfWhy).toContainText(/estimate.*The prompt or the model has changed/);
});

test("a what-if on a resumed run is tried from where that run took over", async ({ page, app }) => {
  await app.open("out-of-phase");
  await app.runInstantly();
  await app.button("Resume…").click();
  await page.getByRole("radio", { name: "Refuse it" }).check();
  await app.button("Resume").click();
  await expect(app.outcome).toContainText("Completed");
  await page.getByRole("slider", { name: "Step limit" }).fill("0");
  await app.button("Run with these limits").click();
  await expect(app.whatIf).toBeHidden();
  await expect(app.rows.filter({ hasText: "resumed here" })).toBeVisible();
});

test("at 1280×720 eight calls are in view with the map and the gauge", async ({ page, app }) => {
  await page.setViewportSize({ width: 1280, height: 720 });
  await app.open("endless-research");
  await app.runInstantly();
  const calls = app.rows.filter({ has: page.locator("code") });
  await expect(calls).toHaveCount(8);
  for (const part of [...(await calls.all()), app.gauge, page.getByRole("region", { name: "Loop map" })])
    await expect(part).toBeInViewport({ ratio: 0.95 });
});

test("a stored run opens under Runs, and leaves the Playground as it was", async ({ page, app }) => {
  await app.open("stuck-repeat", "classic");
  await app.runInstantly();
  await app.choose("Scenario", "long-list");
  await app.goTo("Runs");
  await app.titles.click();
  await app.choose("Preset", "coding");
  await expect(page.getByRole("link", { name: "Runs", exact: true })).toHaveAttribute("aria-current", "page");
  await app.goTo("Playground");
  await expect(page.getByRole("combobox", { name: "Scenario" })).toHaveValue("long-list");
  await expect(app.field("Preset")).toHaveValue("classic");
});
