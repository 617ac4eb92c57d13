/** Drives the built app against a real model. It asserts only what must hold whatever the model chooses to do. */
import { expect } from "@playwright/test";
import { eventsOf } from "../../src/run/events.ts";
import { test } from "../support/app.ts";
import { pauseForceAndResume, printRun, shownRun } from "./steps.ts";

const {
  LIVE_PROVIDER: provider,
  LIVE_BASE_URL: baseUrl,
  LIVE_MODEL: model,
  LIVE_PROTOCOL: protocol,
  LOOPSCOPE_API_KEY: key,
} = process.env;

const TASKS = [
  { scenario: "good-research", request: "Search the handbook, then tell me what chunk overlap is for." },
  { scenario: "stuck-repeat" },
  { scenario: "retry-storm" },
  { scenario: "slow-job" },
];

test("a run pauses, continues to a forced answer, and is resumed", async ({ page, app }) => {
  await app.open("long-list");
  await app.useServer({ provider, baseUrl, model, protocol, key });
  await pauseForceAndResume(page, app);
});

test("a typed task and three scenarios show real calls and tokens", async ({ page, app }) => {
  test.setTimeout(TASKS.length * test.info().timeout);
  const seen = { toolResults: 0, firings: 0 };

  for (const [place, { scenario, request }] of TASKS.entries()) {
    await app.open(scenario);
    await app.useServer({ provider, baseUrl, model, protocol, key });
    if (request) {
      await app.button("Type your own task").click();
      await page.getByRole("textbox", { name: "Your task" }).fill(request);
    }
    await app.run();
    await page.screenshot({ path: test.info().outputPath(`${place + 1}-${scenario}.png`) });
    await printRun(app, request ?? scenario);

    const run = await shownRun(app);
    expect(eventsOf(run.events, "model-replied").filter(({ estimated }) => estimated)).toEqual([]);
    await expect(app.rows.first()).toContainText(/\d.* tok/);
    seen.toolResults += await app.rows
      .filter({ hasText: /new|changed|found nothing/, has: page.locator("code") })
      .count();
    seen.firings += await app.rows.filter({ hasText: /refused|rejected|warned|stopped/ }).count();
  }

  expect(seen.toolResults, "The model must call a tool. Try the other --protocol.").toBeGreaterThan(0);
  // A capable model may give no guard cause to fire here. The test above makes one fire.
  console.log(`\nGuards fired on ${seen.firings} rows.`);
});
