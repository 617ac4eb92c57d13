/** What the tests on real models share. They assert only what must hold whatever the model chooses to do. */
import { expect } from "@playwright/test";
import { eventsOf } from "../../src/run/events.ts";
import { terminalRecord } from "../../src/run/terminal-record.ts";

/** A model may take minutes, so only the test's own time-out applies. */
const PATIENTLY = { timeout: 0 };

export async function printRun(app, title) {
  const texts = [...(await app.rows.allInnerTexts()), await app.outcome.innerText()];
  console.log([`\n${title}`, ...texts.map((text) => text.replace(/\s+/g, " "))].join("\n  "));
}

/** The run on screen, which must not have failed. */
export async function shownRun(app) {
  const [run] = JSON.parse(await app.download()).runs;
  const { reason, evidence } = terminalRecord(run);
  expect(reason, evidence.sentence).not.toBe("failed");
  return run;
}

/** Needs a scenario that no model can finish in two steps, and the model chosen. */
export async function pauseForceAndResume(page, app) {
  await page.getByRole("slider", { name: "Step limit" }).press("Home");
  const before = page.url();
  await pauseOnceRunning(page);
  await app.button("Run").click();
  await expect(page).not.toHaveURL(before);
  await app.outcome.getByText("Paused").or(app.button("Run")).first().waitFor(PATIENTLY);
  await expect(app.outcome).toContainText("Paused");
  await expect(app.rows.filter({ hasText: "forced answer" })).toHaveCount(0);

  await app.button("Continue").click();
  await app.button("Run").waitFor(PATIENTLY);
  await printRun(app, "Paused and continued");
  const parent = await shownRun(app);
  expectForcedAnswer(parent, { steps: 1 });

  const parentUrl = page.url();
  await app.button("Resume…").click();
  await page.getByRole("dialog").getByRole("textbox", { name: "A summary" }).fill("Go on where you stopped.");
  await app.button("Resume").click();
  await expect(page).not.toHaveURL(parentUrl);
  await app.button("Run").waitFor(PATIENTLY);
  await printRun(app, "Resumed");
  expectForcedAnswer(await shownRun(app), { steps: 2, parentRunId: parent.id });
}

/** Clicks from inside the page, since a fast model would finish before a click from outside arrives. */
function pauseOnceRunning(page) {
  return page.evaluate(() => {
    const observer = new MutationObserver(() => {
      const pause = [...document.querySelectorAll("button")].find((one) => one.innerText.trim() === "Pause");
      if (!pause) return;
      observer.disconnect();
      pause.click();
    });
    observer.observe(document.body, { subtree: true, childList: true, characterData: true });
  });
}

function expectForcedAnswer(run, record) {
  expect(terminalRecord(run)).toMatchObject({ ...record, guard: "steps", answer: { kind: "partial" } });
  expect(eventsOf(run.events, "model-requested").at(-1).purpose).toBe("forced-answer");
  expect(eventsOf(run.events, "model-replied").at(-1).text.trim()).not.toBe("");
}
