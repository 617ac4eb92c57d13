import { AxeBuilder } from "@axe-core/playwright";
import { expect } from "@playwright/test";
import { lines, looping, SEARCH, trajectory } from "../../src/formats/import/testing/files.ts";
import { test } from "../support/app.ts";

const region = (page, name) => page.getByRole("region", { name });

/** Each gets to a screen from the one before, and waits until it is whole. */
const SCREENS = {
  "first visit": async (page) => {
    await page.goto("/");
    await page.getByRole("slider").waitFor();
  },
  shortcuts: async (page) => {
    await page.keyboard.press("?");
    await page.getByRole("dialog", { name: "Keyboard shortcuts" }).waitFor();
  },
  "a finished run": async (page, app) => {
    await page.keyboard.press("Escape");
    await app.open("endless-research");
    await app.runInstantly();
    await app.button("Compare with unguarded").waitFor();
  },
  code: async (page, app) => {
    await page.getByRole("link", { name: "As code" }).click();
    await app.button("Write one, and score it").click();
    await page.getByRole("textbox", { name: "Your guard's code" }).waitFor();
  },
  export: async (page, app) => {
    await (await app.more("Export…")).click();
    await app.button("Copy as Markdown").waitFor();
  },
  comparison: async (page, app) => {
    await page.reload();
    await app.button("Compare with unguarded").click();
    await page.getByRole("img", { name: /^Cost after each/ }).waitFor();
  },
  runs: async (_page, app) => {
    await app.importFile("week.jsonl", lines([looping("stuck"), trajectory("brief", [SEARCH])]));
    await app.field("Select stuck").check();
  },
  loops: async (page, app) => {
    await app.goTo("Loops");
    await region(page, "Causes").getByRole("link").first().first().click();
    await region(page, "What to change").waitFor();
  },
  tune: async (page, app) => {
    await app.goTo("Tune");
    await region(page, "Trade-off").waitFor();
  },
  experiments: async (page, app) => {
    await app.goTo("Experiment");
    await page.getByRole("combobox", { name: "Scenario" }).waitFor();
  },
  "scenario editor": async (page, app) => {
    await page.goto("/#/runs");
    await page.getByRole("link", { name: "stuck" }).click();
    await (await app.more("Make a scenario")).click();
    await region(page, "Tools").waitFor();
  },
  help: async (page, app) => {
    await app.goTo("Help");
    await region(page, "Glossary").getByText("Forced answer.").waitFor();
  },
  settings: async (page, app) => {
    await app.goTo("Settings");
    await region(page, "Storage").waitFor();
  },
  lessons: async (_page, app) => {
    await app.goTo("Lessons");
    await app.button("Start the first lesson").waitFor();
  },
  "a lesson": async (page, app) => {
    await app.button("Start the first lesson").click();
    await page.getByRole("radio").first().check();
    await app.button("Run").click();
    await app.button("Give me a hint").click();
  },
  challenge: async (page) => {
    await page.goto("/#/lessons/challenge");
    await page.getByText(/of 17 right/).waitFor();
  },
};

test("axe finds no violation on any screen, in light or dark", async ({ page, app }) => {
  test.slow();
  // Dark differs from light in its colours alone.
  const scans = {
    light: (axe) => axe,
    dark: (axe) => axe.withRules(["color-contrast", "link-in-text-block"]),
  };
  await page.emulateMedia({ reducedMotion: "reduce" });
  for (const [name, goThere] of Object.entries(SCREENS)) {
    await goThere(page, app);
    for (const [colorScheme, narrow] of Object.entries(scans)) {
      await page.emulateMedia({ colorScheme });
      const { violations } = await narrow(new AxeBuilder({ page }).setLegacyMode()).analyze();
      const faults = violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`));
      expect.soft(faults, `${name}, ${colorScheme}`).toEqual([]);
    }
  }
});

test("at 390 px the Playground and a lesson need no sideways scrolling", async ({ page, app }) => {
  await page.setViewportSize({ width: 390, height: 800 });
  for (const name of ["first visit", "a finished run", "lessons", "a lesson", "challenge"]) {
    await SCREENS[name](page, app);
    const widths = await page.locator("html, main").evaluateAll((all) => all.map((one) => one.scrollWidth));
    expect(Math.max(...widths), name).toBeLessThanOrEqual(390);
  }
});
