import { AxeBuilder } from "@axe-core/playwright";
import { expect } from "@playwright/test";
import { LESSONS } from "../../src/course/course.ts";
import { test } from "../support/app.ts";

const region = (page, name) => page.getByRole("region", { name, exact: true });
const answer = (page) => page.getByRole("status", { name: "What happened" });

async function present(page, app, lesson) {
  await page.goto(`/#/lessons/${lesson}`);
  await app.button("Present").click();
}

/**
 * Presses → until the answer is given, and looks at the slide after each press. It runs in the page, because
 * the course has hundreds of steps.
 */
async function stepToTheAnswer() {
  const main = document.querySelector("main");
  const faults = [];
  for (let steps = 1; ; steps += 1) {
    const parts = ["Loop map", "Current call", "Cost gauge"].map((name) => `[aria-label="${name}"]`);
    for (const selector of ["main h2", ...parts, '[aria-label="Current call"] code', "[role=meter]"]) {
      const part = document.querySelector(selector);
      const { left, top, right, bottom, height } = part.getBoundingClientRect();
      if (height === 0 || left < 0 || top < 0 || right > innerWidth || bottom > innerHeight)
        faults.push(`${selector} is out of view after ${steps} steps`);
      if (parts.includes(selector) && part.scrollHeight > part.clientHeight + 1)
        faults.push(`${selector} is cut short after ${steps} steps`);
    }
    if (main.scrollHeight > main.clientHeight) faults.push(`The page scrolls after ${steps} steps`);
    if (document.querySelector('[aria-label="Goals"]')) return { steps, faults };
    document.body.dispatchEvent(new KeyboardEvent("keydown", { key: "ArrowRight", bubbles: true }));
    // React answers a key in a microtask. Waiting for a painted frame as well would take minutes in all.
    await Promise.resolve();
  }
}

// The lowest and the narrowest of the usual projectors.
for (const [width, height] of [
  [1280, 720],
  [1024, 768],
]) {
  test(`at ${width}×${height} every step of every lesson shows the question, map, call and gauge`, async ({
    page,
    app,
  }) => {
    test.slow();
    await page.setViewportSize({ width, height });
    await present(page, app, LESSONS[0].id);
    for (const { id, question } of LESSONS) {
      await expect(page.getByRole("heading", { name: question })).toBeInViewport({ ratio: 0.99 });
      await expect(app.button("Run")).toBeInViewport({ ratio: 0.99 });
      await page.getByRole("radio").first().check();
      await page.keyboard.press("ArrowRight");
      await expect(region(page, "Current call")).toContainText(/Call \d/);
      const { steps, faults } = await page.evaluate(stepToTheAnswer);
      expect.soft(faults.slice(0, 5), id).toEqual([]);
      expect(steps).toBeGreaterThan(3);
      await page.keyboard.press("PageDown");
    }
    await page.getByRole("heading", { name: "One policy for all" }).waitFor();
  });
}

test("→ keeps the prediction, the keys step, and the answer waits for the presenter", async ({
  page,
  app,
}) => {
  await present(page, app, "step-limit");
  await page.getByRole("radio").first().check();
  await page.keyboard.press("ArrowRight");
  await expect(region(page, "Current call")).toContainText("Call 1");
  for (const key of ["ArrowRight", "ArrowRight", "ArrowLeft"]) await page.keyboard.press(key);
  await expect(region(page, "Current call")).toContainText("Call 2");
  expect((await new AxeBuilder({ page }).disableRules("page-has-heading-one").analyze()).violations).toEqual(
    [],
  );
  await page.keyboard.press("End");
  await expect(app.outcome).toContainText("Stopped");
  await expect(answer(page)).toBeHidden();
  await app.button("Show the answer").click();
  await expect(page.getByText("You predicted")).toContainText(LESSONS[1].predictions[0].text);

  await page.keyboard.press("PageDown");
  await expect(page).toHaveURL(/cost-ceiling/);
  await page.goBack();
  await expect(answer(page)).toBeVisible();
});

test("choosing another run starts it from its first step", async ({ page, app }) => {
  await present(page, app, "duplicates");
  await page.getByRole("radio").first().check();
  await app.button("Run").click();
  await page.getByRole("group", { name: "Runs" }).getByRole("button").last().click();
  await expect(page.getByText("Step 1", { exact: true })).toBeVisible();
  await expect(app.outcome).toBeHidden();
  await expect(answer(page)).toBeHidden();
});

test("presenting outlasts a reload, and can be ended in the challenge", async ({ page, app }) => {
  await present(page, app, LESSONS.at(-1).id);
  await page.reload();
  await app.button("Stop presenting").waitFor();
  await page.keyboard.press("?");
  await expect(page.getByRole("dialog")).toBeInViewport();
  await page.keyboard.press("Escape");
  await expect(page.locator("dialog")).toHaveCount(0);
  await page.keyboard.press("PageDown");
  await page.getByRole("heading", { name: "One policy for all" }).waitFor();
  await app.button("Stop presenting").click();
  await expect(page.getByRole("navigation")).toBeVisible();
});
