/** Drives the built app against a real model. It asserts only what must hold whatever the model chooses to do. */
import { expect } from "@playwright/test";
import { eventsOf } from "../../src/trace/events.ts";
import { terminalRecord } from "../../src/trace/terminal-record.ts";
import { test } from "../support/app.ts";

const {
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

test("a typed task and three scenarios show real calls, tokens and a guard firing", async ({ page, app }) => {
  test.setTimeout(TASKS.length * test.info().timeout);
  const seen = { toolResults: 0, firings: 0 };

  for (const [place, { scenario, request }] of TASKS.entries()) {
    await app.open(scenario);
    await app.useServer({ baseUrl, model, protocol, key });
    if (request) {
      await app.button("Type your own task").click();
      await page.getByRole("textbox", { name: "Your task" }).fill(request);
    }
    await app.run();
    await page.screenshot({ path: test.info().outputPath(`${place + 1}-${scenario}.png`) });
    console.log(
      [`\n${request ?? scenario}`, ...(await app.rows.allInnerTexts()), await app.outcome.innerText()]
        .map((text) => text.replace(/\s+/g, " "))
        .join("\n  "),
    );

    const [run] = JSON.parse(await app.download()).runs;
    expect(terminalRecord(run).reason).not.toBe("failed");
    expect(eventsOf(run.events, "model-replied").filter(({ estimated }) => estimated)).toEqual([]);
    await expect(app.rows.first()).toContainText(/\d.* tok/);
    seen.toolResults += await app.rows
      .filter({ hasText: /new|changed|found nothing/, has: page.locator("code") })
      .count();
    seen.firings += await app.rows.filter({ hasText: /refused|rejected|warned|stopped by/ }).count();
  }

  expect(seen.toolResults).toBeGreaterThan(0);
  expect(seen.firings).toBeGreaterThan(0);
});
