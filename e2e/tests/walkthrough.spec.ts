/** Follows `docs/walkthrough.md`. Its commands and their output are read from the page, so the two cannot drift apart. */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { expect, mergeTests } from "@playwright/test";
import { test as withApp } from "../support/app.ts";
import { loopscope } from "../support/cli.ts";
import { test as withWatch } from "../support/watch.ts";

const PAGE = readFileSync("docs/walkthrough.md", "utf8");
const blocksOf = (language) =>
  [...PAGE.matchAll(new RegExp(`\`\`\`${language}\n(.+?)\n\`\`\``, "gs"))].map(([, text]) => text);
const [START_MODEL, OBSERVE, REOPEN, ENFORCE, EXPERIMENT] = blocksOf("sh");
const [OBSERVED, ENFORCED, CONCLUSION] = blocksOf("text");

const test = mergeTests(withApp, withWatch).extend({
  /** Runs one of the page's commands, on free ports and with its files in the test's folder. */
  async follow({ watch }, provide, testInfo) {
    const model = spawn(process.execPath, [...START_MODEL.split(" ").slice(1), "0"]);
    const [modelUrl] = /http\S+/.exec(await once(model.stdout, "data"));
    const here = {
      "http://127.0.0.1:4600/v1": modelUrl,
      "policy.json": testInfo.outputPath("policy.json"),
      "guarded-runs": testInfo.outputPath("guarded-runs"),
      "loopscope-runs": testInfo.outputPath("runs"),
    };
    await provide((command) => {
      const words = command.match(/"[^"]*"|[^\s\\]+/g).map((word) => here[word] ?? word.replaceAll('"', ""));
      const [name, ...args] = words.slice("npx loopscope".split(" ").length);
      return name === "watch" ? watch(args) : loopscope(name, ...args);
    });
    model.kill();
  },
});

async function expectOutput({ ended }, shown) {
  const { status, stdout, stderr } = await ended;
  expect(`${stdout}${stderr}`.split("\n")).toEqual(expect.arrayContaining(shown.split("\n")));
  expect(status).toBe(0);
  return stdout.split("\n");
}

test("the walkthrough leads from a looping agent to a tested fix", async ({ page, app, follow }) => {
  const region = (name) => page.getByRole("region", { name, exact: true });
  const figure = (name) => region(name).locator("strong");
  const tick = (ticket) => page.getByLabel(new RegExp(`^Select .*${ticket}`));

  const before = await expectOutput(await follow(OBSERVE), OBSERVED);
  const { link, child, ended } = await follow(REOPEN);
  await page.goto(link.href);
  await region("Watched runs").getByRole("link", { name: "INV-1007" }).click();
  await expect(app.outcome).toContainText("30 tool calls");
  await expect(app.outcome).toContainText("Quiet");

  await page.getByRole("link", { name: "List", exact: true }).click();
  for (const [label, tickets] of [
    ["Failed", ["1007", "1032"]],
    ["Succeeded", ["2041", "2058", "2063", "orders"]],
  ]) {
    for (const ticket of tickets) await tick(ticket).check();
    await app.button(label).click();
    await expect(page.getByRole("table").getByText(label.toLowerCase())).toHaveCount(tickets.length);
    await app.button("Untick all").click();
  }

  await app.goTo("Loops");
  await expect(region("Waste")).toContainText(/wasted (\S+ of \S+)\./.exec(PAGE)[1]);
  await expect(region("What to change")).toContainText(
    /Give the tool its permission.*when to stop trying.*Set “Same error” to 3/,
  );
  await app.button("Try in Tune").click();
  await expect(figure("Failed runs stopped")).toHaveText("2");
  await expect(figure("Good runs cut")).toHaveText("0");
  await page.getByRole("switch", { name: "Step limit" }).click();
  await page.getByRole("slider", { name: "Step limit" }).fill("9");
  await expect(region("Recommended")).toContainText("10 → 23");
  await expect(figure("Good runs cut")).toHaveText("1");
  writeFileSync(test.info().outputPath("policy.json"), await app.download(app.button("Download policy")));
  child.kill("SIGINT");
  await ended;

  const after = await expectOutput(await follow(ENFORCE), ENFORCED);
  expect(before.filter((line, place) => line !== after[place])).toEqual(
    Array(2).fill("  No answer after 30 steps."),
  );
  await expectOutput({ ended: follow(EXPERIMENT) }, CONCLUSION);
});
