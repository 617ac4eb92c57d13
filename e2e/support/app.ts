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
    goTo: (name) => page.getByRole("navigation").getByRole("link", { name }).click(),

    async enter(label, text) {
      await field(label).fill(text);
      await field(label).press("Enter");
    },
    async runInstantly() {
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
    async pickFile(name, content, control = button("Choose files")) {
      const [chooser] = await Promise.all([page.waitForEvent("filechooser"), control.click()]);
      await chooser.setFiles({ name, mimeType: "text/plain", buffer: Buffer.from(content) });
    },
    async importFile(name, content) {
      await page.goto("/#/runs");
      await this.pickFile(name, content);
      await expect(this.imported).toContainText(/added|restored/);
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
      return page.evaluate(() => navigator.clipboard.readText());
    },
    async download(control = button("Download")) {
      const [file] = await Promise.all([page.waitForEvent("download"), control.click()]);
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
