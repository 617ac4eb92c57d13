/** Downloads a real WebLLM model, and runs it on this machine's GPU. */
import { rm } from "node:fs/promises";
import { expect } from "@playwright/test";
import { DEFAULT_WEBLLM_MODEL, WEBLLM_MODELS } from "../../src/agent/models/webllm/catalogue.ts";
import { terminalRecord } from "../../src/run/terminal-record.ts";
import { test as base } from "../support/app.ts";
import { pauseForceAndResume, printRun, shownRun } from "./steps.ts";

const model = process.env.LIVE_MODEL || DEFAULT_WEBLLM_MODEL;

/** Chromium keeps the GPU off when it is headless, and on Linux WebGPU needs Vulkan. */
const GPU_FLAGS = [
  "--enable-gpu",
  "--enable-unsafe-webgpu",
  ...(process.platform === "linux" ? ["--enable-features=Vulkan", "--use-angle=vulkan"] : []),
];

const test = base.extend({
  /** The usual context is a private window, whose cache is in memory and may be too small for a model. */
  async context({ playwright, launchOptions, headless }, provide, testInfo) {
    const profile = testInfo.outputPath("profile");
    const options = { ...launchOptions, headless, args: GPU_FLAGS };
    const context = await playwright.chromium.launchPersistentContext(profile, options);
    await provide(context);
    await context.close();
    await rm(profile, { recursive: true });
  },
});

test("a WebLLM model downloads, loads, pauses, gives a forced answer and resumes", async ({ page, app }) => {
  test.setTimeout(4 * test.info().timeout);
  const names = Object.keys(WEBLLM_MODELS);
  if (!names.includes(model)) throw new Error(`--model must be one of ${names.join(", ")}.`);
  await app.open("long-list");
  await requireGpu(page);

  await load(page, app, "Download and load");
  await pauseForceAndResume(page, app);

  await app.open("good-research");
  await page.reload();
  await load(page, app, "Load");
  await app.run();
  await printRun(app, "good-research");
  expect(terminalRecord(await shownRun(app)).toolCalls).toBeGreaterThan(0);
});

/** A software adapter would take hours, so it is turned down before anything is downloaded. */
async function requireGpu(page) {
  const hasGpu = await page.evaluate(async () => {
    const adapter = await navigator.gpu?.requestAdapter();
    return Boolean(adapter) && !adapter.info.isFallbackAdapter && adapter.info.architecture !== "swiftshader";
  });
  if (hasGpu) return;
  throw new Error(
    "This test needs WebGPU on a real GPU, and the browser found none. Nothing was downloaded. " +
      "If this machine has one, try `npm run test:webllm -- --headed`, or set CHROME_PATH to a recent Chrome.",
  );
}

async function load(page, app, button) {
  await app.choose("Model", "webllm");
  await app.choose("WebLLM model", model);
  await app.button(button).click();
  const ending = page.getByText(/^Loaded\.|could not be loaded/);
  await ending.waitFor({ timeout: 0 });
  expect(await ending.innerText()).toMatch(/^Loaded\./);
}
