import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "@playwright/test";

const NAMES = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome.exe"];
const SHELL = "chromium-headless-shell";

function succeeds(command) {
  return spawnSync(command, { shell: true, stdio: "inherit", timeout: 600_000 }).status === 0;
}

function onPath(...names) {
  const folders = (process.env.PATH ?? "").split(delimiter);
  return names
    .flatMap((name) => folders.map((folder) => join(folder, name)))
    .find((path) => existsSync(path));
}

function fromPlaywright() {
  const path = chromium.executablePath();
  return existsSync(path) || succeeds("npx playwright install chromium --no-shell") ? path : undefined;
}

function fromApt(name) {
  const canInstall = process.getuid?.() === 0;
  return canInstall && succeeds(`apt-get update -qq && apt-get install -y -qq ${name}`)
    ? onPath(name)
    : undefined;
}

/** The path of a Chromium, which is installed first where the machine has none. */
export function findBrowser() {
  const given = process.env.CHROME_PATH;
  const path = given || (onPath(...NAMES) ?? fromPlaywright() ?? fromApt("chromium"));
  if (path && existsSync(path)) return path;
  console.error(
    given
      ? `CHROME_PATH is ${given}, and there is no such file.`
      : "The browser tests need Chromium or Chrome. Install one (on Debian: sudo apt-get install chromium), or set CHROME_PATH.",
  );
  return process.exit(1);
}

/**
 * A headless shell opens a page in half the time of a whole Chromium. This gives its path, or "" for
 * Playwright's own, and installs one if it can.
 */
export async function findHeadlessShell() {
  const starts = () =>
    chromium
      .launch()
      .then((browser) => browser.close().then(() => true))
      .catch(() => false);
  const install = async () =>
    succeeds("npx playwright install chromium --only-shell") && (await starts()) ? "" : fromApt(SHELL);
  return (await starts()) ? "" : (onPath(SHELL) ?? install());
}

/** With `CHROME_PATH` empty in `env`, Playwright uses its headless shell. */
export function runPlaywright(args, env = {}) {
  const cli = join("node_modules", "@playwright", "test", "cli.js");
  const { status } = spawnSync(process.execPath, [cli, "test", "--config", "e2e", ...args], {
    stdio: "inherit",
    env: { ...process.env, ...env, CHROME_PATH: env.CHROME_PATH ?? findBrowser() },
  });
  process.exitCode = status ?? 1;
}
