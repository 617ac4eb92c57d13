import { execFileSync } from "node:child_process";
import { expect } from "@playwright/test";
import { test } from "../support/app.ts";

const loop = (page) => page.getByRole("region", { name: "The loop as code" });
const lit = (page) => loop(page).locator("[aria-current]");
const editor = (page) => page.getByRole("textbox", { name: "Your guard's code" });

test("the code's numbers are the settings, and a step lights the line that acted", async ({ page, app }) => {
  await app.open("stuck-repeat");
  await page.getByRole("link", { name: "As code" }).click();
  const steps = loop(page).getByRole("textbox", { name: "Step limit" });
  await steps.fill("0");
  await steps.press("Enter");
  await expect(page.getByRole("alert")).toContainText("Step limit must be a whole number of 1 or more");
  await steps.fill("6");
  await steps.press("Enter");
  await steps.press("ArrowUp");
  await loop(page).getByRole("checkbox", { name: "Cycles" }).uncheck();
  await expect(loop(page)).toContainText("// if (timesRoundSameCalls >= 2)");

  await app.choose("Speed", "instant");
  for (const line of ["await run(call)", "refuse(call)", "strikesWith(call)"]) {
    await app.button("Step").click();
    await expect(lit(page)).toContainText(line);
    await expect(app.outcome).toContainText(/Paused|Stopped/);
  }
  await app.rows.first().click();
  await expect(lit(page)).toContainText("await run(call)");

  await page.reload();
  await page.getByRole("link", { name: "One run" }).click();
  await expect(page.getByRole("slider", { name: "Step limit" })).toHaveAttribute("aria-valuetext", "7");
  await expect(page.getByRole("switch", { name: "Cycles" })).not.toBeChecked();
});

test("a number is dragged, and the copied program stops where the Playground did", async ({ page, app }) => {
  await page.goto("/#/playground?scenario=long-list&preset=balanced&code=1");
  const steps = loop(page).getByRole("textbox", { name: "Step limit" });
  await steps.hover();
  const { x, y, width } = await steps.boundingBox();
  await page.mouse.down();
  await page.mouse.move(x + width / 2 - 125, y, { steps: 5 });
  await page.mouse.up();
  await expect(steps).toHaveValue("13");
  await app.runInstantly();
  await expect(app.outcome).toContainText("The limit of 13 steps was reached.");

  const input = await app.copy(app.button("Copy as a program"));
  const printed = execFileSync("node", ["--input-type=module"], { input, encoding: "utf8" });
  expect(printed).toContain("Here: budget_exceeded steps The limit of 13 steps was reached.");
});

test("a learner's guard is mended at its line, scored, looked into and handed in", async ({ page, app }) => {
  await page.goto("/#/lessons/challenge");
  await app.button("Write one, and score it").click();
  const first = await editor(page).innerText();
  expect(first).toContain("function guard");
  for (const [line, words] of [
    ["return (;", "SyntaxError"],
    ["call.no.such", "TypeError"],
    ["for (;;);", "endless loop"],
  ]) {
    await editor(page).fill(`function guard({ call }) {\n  ${line}\n}`);
    await app.button("Score it").click();
    await expect(page.getByRole("alert")).toContainText(new RegExp(`Line 2: .*${words}`));
    await expect(page.locator(".cm-problem")).toContainText(line);
  }

  await editor(page).fill("const guard = ({ call }) =>");
  await editor(page).pressSequentially(' call.number > 8 ? { stop: "Enough." } : null');
  await page.reload();
  await app.button("Write one, and score it").click();
  await app.button("Score it").click();
  const score = page.getByLabel("Your guard's score");
  await expect(score.getByRole("row")).toContainText([
    /Runaways/,
    /Your guard8 of 113 of 6\$/,
    /Classic/,
    /Balanced11 of 110 of 6/,
  ]);

  await page
    .getByRole("region", { name: "Your own guard" })
    .getByRole("button", { name: "Long list" })
    .click();
  await expect(app.outcome).toContainText("your guard ended it");
  await expect(app.rows.last()).toContainText("Enough.stopped: Your guard");
  await expect(lit(page)).toContainText("own?.stop");

  await app.goTo("Lessons");
  await app.field("Your name").fill("A. Learner");
  expect(await app.copy(app.button("Copy my results"))).toMatch(
    /^Name: A. Learner[^]*stops 8 of 11 runaways[^]*"Enough."/,
  );
});

test("an embedded run fits 800 by 560 on another site, with no storage", async ({ page, app, baseURL }) => {
  await app.open("merry-go-round");
  await app.runInstantly();
  const headline = await app.outcome.locator("strong").textContent();
  const html = await app.copy(await app.more("Copy embed code"));

  await page.addInitScript(() => {
    for (const name of ["localStorage", "sessionStorage", "indexedDB", "caches"])
      Object.defineProperty(window, name, {
        get() {
          throw new DOMException("Access is denied.", "SecurityError");
        },
      });
  });
  await page.goto(`${baseURL.replace("127.0.0.1", "localhost")}/files.json`);
  await page.setContent(html);
  const frame = page.frameLocator("iframe");
  const outcome = frame.getByRole("status", { name: "Outcome" });
  await expect(outcome).toContainText(headline);
  await frame.getByRole("button", { name: "Run", exact: true }).click();
  await expect(outcome).toContainText("Running");
  await expect(outcome).toContainText(headline);
  for (const name of ["Loop map", "Cost gauge", "Timeline"])
    await expect(frame.getByRole("region", { name })).toBeInViewport({ ratio: 1 });
  await expect(frame.getByRole("alert").or(frame.getByRole("navigation"))).toHaveCount(0);

  await frame.getByRole("button", { name: "See why, and other fixes" }).click();
  const [tab] = await Promise.all([
    page.waitForEvent("popup"),
    frame.getByRole("link", { name: "Lesson 4" }).click(),
  ]);
  await expect(tab).toHaveURL(/lessons\/duplicates/);
  await expect(frame.getByRole("button", { name: "Test this" })).toHaveCount(0);
});

test("embed=1 shows a scenario alone, and says when an address cannot be embedded", async ({ page, app }) => {
  await app.open("slow-job");
  await page.goto(`${page.url()}&embed=1`);
  await page.getByRole("link", { name: "Open in Loopscope" }).waitFor();
  await app.button("Run").click();
  await expect(app.outcome).toContainText("Completed");
  await page.goto("/#/runs?embed=1");
  await expect(page.getByRole("alert")).toContainText("Only a link to the Playground");
});
