import { readFile } from "node:fs/promises";
import { test as base, expect } from "@playwright/test";
import { startModelServer } from "../../src/agent/models/testing/model-server.ts";
import { startHost } from "./host.ts";

/** The app, in the words that its users would use. */
export function appOn(page) {
  const button = (name) => page.getByRole("button", { name, exact: true });
  const field = (label) => page.getByLabel(label, { exact: true });
  const outcome = page.getByRole("status", { name: "Outcome" });
  return {
    button,
    field,
    outcome,
    runTitle: page.locator("main h2[title]"),
    whatIfWhy: page.getByRole("group", { name: "Try another limit" }),
    imported: page.getByRole("status", { name: "Import" }),
    notices: page.getByRole("status", { name: "Notices" }),
    titles: page.getByRole("table").locator("td:nth-child(2)").getByRole("link"),
    gauge: page.getByRole("meter", { name: "Cost" }),
    whatIf: page.getByRole("status", { name: "What if" }),
    inspector: page.getByRole("region", { name: "Inspector" }),
    rows: page.getByRole("listbox", { name: "Calls and verdicts" }).getByRole("option"),
    choose: (name, value) => page.getByRole("combobox", { name, exact: true }).selectOption(value),
    open: (scenario, preset = "balanced") =>
      page.goto(`/#/playground?scenario=${scenario}&preset=${preset}&seed=1`),

    /** Opens a place, or one of its views. */
    async goTo(name) {
      const link = (nav, text) =>
        page.getByRole("navigation", { name: nav }).getByRole("link", { name: text, exact: true });
      const place = { Loops: "Runs", Tune: "Runs", Watch: "Runs", Experiment: "Playground" }[name];
      if (!place || (await link(place, name).isHidden())) await link("Places", place ?? name).click();
      if (place) await link(place, name).click();
    },
    /** Opens the run's menu, and gives one of its buttons. */
    async more(name) {
      if (await page.getByRole("dialog", { name: "This run" }).isHidden())
        await button("Share and more…").click();
      return button(name);
    },
    /** The form is on the page while no run is stored, and else behind a button. */
    async openImport() {
      await button("Choose files").or(button("Add runs…")).first().waitFor();
      if (await button("Choose files").isHidden()) await button("Add runs…").click();
    },
    async enter(label, text) {
      await field(label).fill(text);
      await field(label).press("Enter");
    },
    async runInstantly() {
      // The first page has no settings.
      await page.evaluate(() => location.hash.includes("?") || (location.hash = "/playground?seed=1"));
      await this.choose("Speed", "instant");
      await this.run();
    },
    async run() {
      const before = page.url();
      await button("Run").click();
      await expect(page).not.toHaveURL(before);
      await button("Run").waitFor({ timeout: 0 });
    },
    async useServer({
      baseUrl,
      provider = "compatible",
      model = "test-model",
      key = "",
      protocol = "native",
    }) {
      await this.choose("Model", provider);
      if (await page.getByRole("combobox", { name: "Tool calls" }).isHidden())
        await page.getByText("Tool calls and more").click();
      await field("Base URL").fill(baseUrl);
      await page.getByLabel("API key").fill(key);
      await field("Model name").fill(model);
      await this.choose("Tool calls", protocol);
    },
    /** Opens the browser's file picker, and gives the function that answers it. */
    async openPicker(control) {
      if (!control) await this.openImport();
      const [chooser] = await Promise.all([
        page.waitForEvent("filechooser"),
        (control ?? button("Choose files")).click(),
      ]);
      return (name, content) =>
        chooser.setFiles({ name, mimeType: "text/plain", buffer: Buffer.from(content) });
    },
    async pickFile(name, content, control) {
      const pick = await this.openPicker(control);
      await pick(name, content);
    },
    async askForFile() {
      await page.goto("/#/runs");
      return this.openPicker();
    },
    async awaitImport() {
      await expect(this.imported).toContainText(/added|restored/);
      await expect(page.getByRole("progressbar")).toBeHidden();
    },
    async importFile(name, content) {
      const pick = await this.askForFile();
      await pick(name, content);
      await this.awaitImport();
    },
    async backUp() {
      await this.goTo("Settings");
      await button("Export everything…").click();
      const backup = JSON.parse(await this.download(button("Download Loopscope JSON")));
      return { ...backup, runs: backup.runs.toSorted((a, b) => a.id.localeCompare(b.id)) };
    },
    async copy(control) {
      await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
      await control.click();
      await page.getByText("✓ Copied").waitFor();
      if (await page.getByRole("dialog", { name: "This run" }).isVisible())
        await page.keyboard.press("Escape");
      return page.evaluate(() => navigator.clipboard.readText());
    },
    async download(control) {
      const clicked = control ?? (await this.more("Download"));
      const [file] = await Promise.all([page.waitForEvent("download"), clicked.click()]);
      if (!control) await page.keyboard.press("Escape");
      return readFile(await file.path(), "utf8");
    },
  };
}

export const test = base.extend({
  async app({ page }, provide) {
    const errors = [];
    page.on("pageerror", (error) => errors.push(error));
    await provide(appOn(page));
    expect(errors).toEqual([]);
  },
  async host({ baseURL: _app }, provide, testInfo) {
    const host = await startHost(testInfo.outputPath("site"));
    await provide(host);
    host.close();
  },
  /** Starts model servers, and closes them after the test. */
  async serve({ baseURL: _app }, provide) {
    const servers = [];
    await provide(async (...args) => servers[servers.push(await startModelServer(...args)) - 1]);
    for (const server of servers) server.close();
  },
});
