import { expect } from "@playwright/test";
import { LESSONS } from "../../src/course/course.ts";
import { test } from "../support/app.ts";

const goals = (page) => page.getByRole("status", { name: "Goals" });
const score = (page) => page.getByRole("status", { name: "Score" });
const region = (page, name) => page.getByRole("region", { name, exact: true });

test.use({ contextOptions: { reducedMotion: "reduce" } });

async function watch(page, app, id) {
  await page.goto(`/#/lessons/${id}`);
  await page.getByRole("radio").first().check();
  await app.button("Run").click();
  await goals(page).waitFor();
}

async function takeAnswer(app, id) {
  for (const _ of LESSONS.find((one) => one.id === id).hints) await app.button("Give me a hint").click();
  await app.button("Set the answer for me").click();
  await app.button("Run").click();
}

test("pressing the hint button once too often does not take the answer", async ({ page, app }) => {
  await watch(page, app, "step-limit");
  await app.button("Give me a hint").click();
  await app.button("Give me a hint").dblclick();
  await page.keyboard.press("Enter");
  await app.button("Set the answer for me").waitFor();
  await expect(page.getByRole("switch", { name: "Forced answer" })).not.toBeChecked();
});

test("settings and a pass outlast a reload, which is no attempt", async ({ page, app }) => {
  await watch(page, app, "step-limit");
  await page.getByRole("switch", { name: "Forced answer" }).check();
  await page.reload();
  await expect(page.getByRole("switch", { name: "Forced answer" })).toBeChecked();
  await takeAnswer(app, "step-limit");
  await app.button("See what it costs").click();
  await app.button("Next lesson").waitFor();

  await page.reload();
  await expect(goals(page)).toContainText("Passed");
  await app.button("Next lesson").waitFor();
  await app.button("Start this lesson again").click();
  await expect(page.getByRole("radio", { checked: false })).toHaveCount(3);
  await expect(region(page, "Lesson")).toContainText("✓ passed");
  await app.button("Undo").click();
  await expect(goals(page)).toContainText("Passed");
  await app.goTo("Lessons");
  expect(await app.copy(app.button("Copy my results"))).toContain("Passed after 1 attempt");
});

test("a lesson opens the real run that it speaks of", async ({ page, app }) => {
  await watch(page, app, "step-limit");
  await takeAnswer(app, "step-limit");
  await app.button("See what it costs").click();
  await app.button("See the real run").click();
  await expect(app.outcome).toContainText("its reflections got nowhere");
  await page.goBack();
  await app.button("Next lesson").waitFor();
});

test("a challenge that is left at once is still recorded, and is found as it was left", async ({
  page,
  app,
}) => {
  await page.goto("/#/lessons/challenge");
  await app.choose("Preset", "balanced");
  await page.getByRole("link", { name: "All lessons" }).click();
  await expect(page.getByText("✓ solved for")).toBeVisible();

  await page.getByRole("link", { name: "The challenge" }).click();
  await app.choose("Preset", "classic");
  await app.goTo("Lessons");
  await page.reload();
  await page.getByRole("link", { name: "The challenge" }).click();
  await expect(app.field("Preset")).toHaveValue("classic");
  await page.getByRole("link", { name: "Your cheapest solution" }).click();
  await expect(score(page)).toContainText("Solved");
});

test("the challenge opens a scenario on the simulated model after a real one was tried", async ({
  page,
  app,
}) => {
  const model = page.getByRole("combobox", { name: "Model", exact: true });
  await page.goto("/#/lessons/no-brakes");
  await app.button("Try it on a real model").click();
  await expect(model).toHaveValue("webllm");
  await page.goto("/#/lessons/challenge");
  await app.button("Slow job").click();
  await expect(model).toHaveValue("simulated");
});

test("the last lesson is passed with what Loops and Tune show", async ({ page, app }) => {
  await watch(page, app, "trace-to-fix");
  await app.button("Loops").click();
  await expect(region(page, "Causes").getByRole("link").first()).toContainText("token was revoked");
  await page.getByRole("radio", { name: "Renew the warehouse's API token" }).check();

  await app.button("Tune").click();
  await page.getByRole("switch", { name: "Step limit" }).check();
  const limit = page.getByRole("slider", { name: "Step limit" });
  await limit.press("Home");
  await expect(region(page, "Good runs cut")).toContainText("100.0%");
  for (let steps = 1; steps < 16; steps += 1) await limit.press("ArrowRight");
  await expect(region(page, "Good runs cut")).toContainText("(0.0%)");
  await app.button("Run").click();
  await expect(goals(page)).toContainText("Passed");
});
