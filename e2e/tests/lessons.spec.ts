import { expect } from "@playwright/test";
import { LESSONS } from "../../src/course/course.ts";
import { test } from "../support/app.ts";

const goals = (page) => page.getByRole("status", { name: "Goals" });
const score = (page) => page.getByRole("status", { name: "Score" });

test("the whole course is taken, handed in and reset", async ({ page, app }) => {
  test.slow();
  await page.goto("/#/lessons");
  await app.button("Start the first lesson").click();
  for (const { title, hints } of LESSONS) {
    await page.getByRole("heading", { name: title }).waitFor();
    await page.getByRole("radio").first().check();
    await app.button("Run").click();
    await app.outcome.waitFor();
    // A short run may have played out already.
    await app.button("Skip to the end").or(goals(page)).first().click();
    await expect(goals(page)).toContainText("Change the settings");
    await expect(app.button("See what it costs")).toBeHidden();

    for (const _ of hints) await app.button("Give me a hint").click();
    await app.button("Set the answer for me").click();
    await app.button("Run").click();
    await expect(goals(page)).toContainText("Passed");
    await app.button("See what it costs").click();
    await page.getByRole("button", { name: /Next lesson|On to the challenge/ }).click();
  }
  await page.getByRole("heading", { name: "One policy for all" }).waitFor();

  await app.goTo("Lessons");
  await page.reload();
  const results = await app.copy(app.button("Copy my results"));
  expect(results).toContain(`${LESSONS.length} of ${LESSONS.length} lessons passed`);
  expect(results.match(/Passed after 1 attempt, with the answer shown/g)).toHaveLength(LESSONS.length);
  page.once("dialog", (dialog) => dialog.accept());
  await app.button("Reset progress").click();
  await app.button("Start the first lesson").waitFor();
});

test("the challenge starts unsolved from classic, and a solution travels as a link", async ({
  page,
  app,
  browser,
}) => {
  await page.goto("/#/lessons/challenge");
  await expect(app.field("Preset")).toHaveValue("classic");
  await expect(page.getByRole("row", { name: "Slow job" })).toContainText("wrong");
  await app.choose("Preset", "balanced");
  await expect(score(page)).toContainText(/Solved.*Your cheapest solution/);
  const [headline] = /Solved.*?\$[\d.]*\d/.exec(await score(page).textContent());

  const friend = await browser.newPage();
  await friend.goto(await app.copy(app.button("Copy a link to this result")));
  await expect(score(friend)).toContainText(headline);
  await expect(score(friend)).not.toContainText("Your cheapest");
  await friend.close();
});

test("a lesson is passed by keyboard alone", async ({ page, app }) => {
  async function tabTo(control, ...keys) {
    await control.waitFor();
    for (let tabs = 0; !(await control.evaluate((one) => one === document.activeElement)); tabs += 1) {
      expect(tabs).toBeLessThan(60);
      await page.keyboard.press("Tab");
    }
    for (const key of keys) await page.keyboard.press(key);
  }
  await page.goto("/#/lessons");
  await tabTo(page.getByRole("link", { name: "A step limit" }), "Enter");
  await tabTo(page.getByRole("radio").first(), "Space", "ArrowDown", "ArrowDown");
  await tabTo(app.button("Run"), "Enter");
  await expect(page.getByRole("status", { name: "What happened" })).toContainText("✓ You were right");

  await tabTo(page.getByRole("switch", { name: "Forced answer" }), "Space");
  await tabTo(app.button("Run"), "Enter");
  await expect(goals(page)).toContainText("Not yet");
  const limit = page.getByRole("slider", { name: "Step limit" });
  await tabTo(limit, "Home");
  while (!/^8\b/.test(await limit.getAttribute("aria-valuetext"))) await page.keyboard.press("ArrowRight");
  await tabTo(app.button("Run"), "Enter");
  await tabTo(app.button("See what it costs"), "Enter");
  await tabTo(app.button("Next lesson"), "Enter");
  await expect(page).toHaveURL(/lessons\/cost-ceiling/);
});
