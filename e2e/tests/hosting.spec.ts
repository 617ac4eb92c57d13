import { readdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "@playwright/test";
import { test } from "../support/app.ts";

/** As a new build does: the files get other names, and the old ones are gone. */
function buildAgain(folder) {
  renameSync(join(folder, "assets"), join(folder, "assets-2"));
  const scripts = readdirSync(join(folder, "assets-2")).filter((name) => name.endsWith(".js"));
  for (const name of ["index.html", "sw.js", ...scripts.map((script) => `assets-2/${script}`)]) {
    const text = readFileSync(join(folder, name), "utf8");
    writeFileSync(
      join(folder, name),
      text.replaceAll("assets/", "assets-2/").replace(/"index.html",revision:"/, "$&2"),
    );
  }
}

test.describe("with a service worker", () => {
  test.use({ serviceWorkers: "allow" });

  test.beforeEach(async ({ page, host }) => {
    await page.goto(host.urlAt());
    await page.waitForFunction(() => navigator.serviceWorker.controller);
  });

  test("after one visit to a sub-path, the Playground, Lessons, Runs and Tune work offline", async ({
    page,
    app,
    host,
    context,
  }) => {
    host.close();
    await context.setOffline(true);
    await page.reload();
    await app.runInstantly();
    await expect(app.outcome).toContainText("Stopped at call");
    await app.goTo("Lessons");
    await app.button("Start the first lesson").waitFor();
    await app.goTo("Runs");
    await expect(app.titles).toHaveCount(1);
    await app.goTo("Tune");
    await page.getByRole("region", { name: "Trade-off" }).waitFor();
  });

  test("under a new version an open tab keeps working, and moves to it on request with its runs", async ({
    page,
    app,
    host,
  }) => {
    host.deploy(buildAgain);
    await page.evaluate(async () => (await navigator.serviceWorker.ready).update());
    await expect(app.notices).toContainText("A new version");
    await app.runInstantly();
    await app.goTo("Runs");
    await expect(app.titles).toHaveCount(1);

    await app.button("Reload to use it").click();
    await expect(page.locator("script")).toHaveAttribute("src", /assets-2/);
    await expect(app.titles).toHaveCount(1);
  });
});

test("with no service worker, a screen that a new version took away offers a reload", async ({
  page,
  app,
  host,
}) => {
  await page.goto(host.urlAt());
  await app.runInstantly();
  host.deploy(buildAgain);
  await app.goTo("Runs");
  await expect(page.getByRole("alert")).toContainText("may have been updated");
  await app.button("Reload").click();
  await expect(app.titles).toHaveCount(1);
});

test("over plain HTTP it says what is unavailable, and an open course outlives the network", async ({
  page,
  app,
  host,
  context,
}) => {
  await page.goto(`${host.urlAt("classroom.test")}#/lessons`);
  await expect(app.notices).toContainText(/no WebLLM.*now works offline/);
  host.close();
  await context.setOffline(true);

  await app.button("Start the first lesson").click();
  await page.getByRole("radio").first().check();
  await app.button("Run").click();
  await app.button("Skip to the end").click();
  await expect(page.getByRole("status", { name: "What happened" })).toContainText("$");
  await app.goTo("Lessons");
  await app.button("Copy my results").click();
  await expect(page.getByRole("dialog").getByRole("textbox")).toHaveValue(/0 of \d+ lessons passed/);
  await page.keyboard.press("Escape");

  await page.getByRole("link", { name: "The challenge" }).click();
  await page.getByText("Saved policies").click();
  await page.getByText("Policy file and code").click();
  await app.button("As code…").click();
  await page.getByRole("dialog").getByText("loopscope").first().waitFor();
  await page.keyboard.press("Escape");
  await page.keyboard.press("?");
  await page.getByRole("dialog", { name: "Keyboard shortcuts" }).waitFor();
  await page.keyboard.press("Escape");
  await expect(page.getByRole("alert")).toHaveCount(0);

  await app.button("Endless research").click();
  await app.runInstantly();
  await app.button("Resume…").waitFor();
  await page
    .getByRole("button", { name: /^Loop: / })
    .first()
    .click();
  await page.getByText("What to change", { exact: true }).waitFor();
  await expect(page.getByRole("alert")).toHaveCount(0);
});

test("served by the command over plain HTTP, the screens that need a worker outlive the network too", async ({
  page,
  app,
  baseURL,
  context,
}) => {
  // The command answers only to this machine's own names, so the page is told that it is not secure.
  await page.addInitScript(() => Object.defineProperty(window, "isSecureContext", { value: false }));
  await page.goto(`${baseURL}/#/lessons`);
  await expect(app.notices).toContainText("now works offline");
  await context.setOffline(true);

  await app.goTo("Runs");
  await app.button("See real runs").click();
  await expect(app.titles).toHaveCount(8);
  await app.goTo("Loops");
  await page.getByRole("region", { name: "Causes" }).getByRole("link").first().waitFor();
  await app.goTo("Tune");
  await page.getByRole("region", { name: "Trade-off" }).waitFor();
  await expect(page.getByRole("alert")).toHaveCount(0);
});

test("over plain HTTP and offline, a screen that was never fetched offers no reload", async ({
  page,
  app,
  host,
}) => {
  await page.goto(`${host.urlAt("classroom.test")}#/playground?scenario=slow-job`);
  await expect(app.notices).toContainText("no WebLLM");
  host.close();
  await app.goTo("Runs");
  await expect(page.getByRole("main").getByRole("alert")).toContainText("out of reach");
  await expect(app.button("Reload")).toBeHidden();
});
