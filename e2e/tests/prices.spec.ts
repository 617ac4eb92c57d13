import { mkdirSync, writeFileSync } from "node:fs";
import { expect, mergeTests } from "@playwright/test";
import { trajectory } from "../../src/formats/import/testing/files.ts";
import { test as withApp } from "../support/app.ts";
import { loopscope } from "../support/cli.ts";
import { test as withWatch } from "../support/watch.ts";

const test = mergeTests(withApp, withWatch);

/** One call of a million tokens in and a million out. */
function traceOn(model_name, more = {}) {
  const metrics = { prompt_tokens: 1e6, completion_tokens: 1e6, ...more };
  const steps = [{ step_id: 1, source: "agent", model_name, message: "Done.", metrics }];
  return JSON.stringify({ ...trajectory(`on-${model_name}`, []), steps });
}

async function costsIn(...args) {
  const { runs } = JSON.parse((await loopscope("replay", "--json", ...args)).stdout);
  return Object.fromEntries(runs.map(({ id, costUsd, costIsEstimate }) => [id, [costUsd, costIsEstimate]]));
}

test("--price overrules the price list, and never a recorded cost", async ({ watch }, testInfo) => {
  const logs = testInfo.outputPath("logs");
  mkdirSync(logs);
  for (const [model, more] of Object.entries({ mine: {}, "gpt-4o": {}, billed: { cost_usd: 9 } }))
    writeFileSync(`${logs}/${model}.json`, traceOn(model, more));
  const prices = ["mine=3,15", "gpt-4o=1,1", "billed=1,1"].flatMap((price) => ["--price", price]);
  expect(await costsIn(logs, ...prices)).toEqual({
    "on-mine": [18, true],
    "on-gpt-4o": [2, true],
    "on-billed": [9, false],
  });

  const converted = testInfo.outputPath("converted.json");
  await loopscope("convert", `${logs}/mine.json`, "--to", "loopscope", "--out", converted);
  expect(await costsIn(converted, ...prices)).toEqual({ "on-mine": [18, true] });
  expect((await loopscope("convert", converted, "--to", "csv", ...prices)).stdout).toContain(",18,");
  for (const command of ["loops", "tune"])
    expect(await loopscope(command, logs, "--price", "mine=3")).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("MODEL=INPUT,OUTPUT"),
    });

  const { child, ended, feed } = await watch(["--follow", logs, ...prices]);
  await expect.poll(async () => (await feed("feed/changes")).runIds.length).toBe(3);
  child.kill("SIGINT");
  expect((await ended).stdout).toContain("about $29.00");
});

test("run takes the price of its model", async () => {
  expect((await loopscope("run", "stuck-repeat", "--price", "simulated=1,2")).stdout).toContain(
    "Your own price: $1 in and $2 out",
  );
  expect(await loopscope("run", "stuck-repeat", "--price", "other=1,2")).toMatchObject({ status: 2 });
});

test("a price in Settings gives stored runs an estimate, and can be removed", async ({ page, app }) => {
  const row = page.getByRole("row", { name: /on-mine/ });
  await app.importFile("mine.json", traceOn("mine"));
  await app.goTo("Settings");
  await app.field("Model").fill("mine");
  await app.field("$ per million input tokens").fill("3");
  await app.enter("$ per million output tokens", "15");
  await app.goTo("Runs");
  await expect(row).toContainText("~$18.00");
  await row.getByRole("link").first().click();
  await expect(page.getByRole("main")).toContainText("$18.00");
  await app.goTo("Settings");
  await app.button("Remove the price of mine").click();
  await app.goTo("Runs");
  await expect(row).not.toContainText("$");
  await app.button("Undo").click();
  await expect(row).toContainText("~$18.00");
});
