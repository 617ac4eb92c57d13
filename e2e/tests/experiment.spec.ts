import { readFile, writeFile } from "node:fs/promises";
import { expect } from "@playwright/test";
import { calling } from "../../src/agent/models/testing/model-server.ts";
import { lines, trajectory } from "../../src/formats/import/testing/files.ts";
import { appOn, test } from "../support/app.ts";
import { loopscope } from "../support/cli.ts";

const DENIED = ["get_invoice", { id: "INV-7" }, "Error: request failed."];
const TRACE = lines([trajectory("invoice", Array(6).fill(DENIED))]);

/** It retries until a result tells it to try another way. */
const stubborn = ({ messages }) =>
  JSON.stringify(messages).includes("another way")
    ? { text: "I cannot read it." }
    : calling("get_invoice", { id: "INV-7" });

const verdictOn = (page) => page.getByRole("region", { name: "Verdict" });
const rowOn = (page, name) => page.getByRole("region", { name: "Results" }).getByRole("row", { name });

async function sweep(app, limit, values) {
  await app.button("+ Change the prompt, a tool, the model or a guard").click();
  await app.choose("What it changes", "limits");
  await app.choose("Limit", limit);
  await app.field("Values, each a variant of its own").fill(values);
  await app.button("Add").click();
}

test("a visitor with no key sees the example, and can open its runs", async ({ page, app }) => {
  await page.goto("/#/experiments");
  await expect(verdictOn(page)).toContainText("an example");
  await expect(page.getByRole("link", { name: /^Run \d+:/ })).toHaveCount(48);
  await rowOn(page, /clearer error/)
    .getByRole("link")
    .first()
    .click();
  await expect(app.rows.filter({ hasText: "read_archive" }).first()).toBeVisible();
});

test("a remedy is tested from an imported trace in four clicks, and the result moves to another browser whole", async ({
  page,
  app,
  serve,
  browser,
}) => {
  const server = await serve(stubborn);
  await app.open("stuck-repeat");
  await app.useServer(server);
  await app.importFile("trace.json", TRACE);

  await app.button("See the cause").click();
  await app.button("Test this").first().click();
  await expect(page.getByText("after call 1")).toBeVisible();
  expect(server.requests).toEqual([]);
  await app.button("Start 20 runs").click();
  const headline = "“Tool: a clearer result” helped: 0 of 10 runs looped, against 10 of 10.";
  await expect(verdictOn(page)).toContainText(headline, { timeout: 30_000 });
  expect(server.requests[0].body.messages.at(-1)).toMatchObject({ role: "tool", content: DENIED[2] });

  await app.button("Export…").click();
  const file = await app.download(app.button("Download Loopscope JSON"));
  const other = await (await browser.newContext()).newPage();
  await other.goto(page.url());
  await expect(other.getByText("This experiment is not stored")).toBeVisible();
  await appOn(other).button("Earlier experiments").click();
  await appOn(other).pickFile("experiment.json", file, appOn(other).button("Import an experiment"));
  await expect(verdictOn(other)).toContainText(headline);
  await expect(other.getByRole("region", { name: "What B changes" })).toContainText("another way");
  await other.context().close();
});

test("any stored run can be run again from a call", async ({ page, app, serve }) => {
  const server = await serve(() => ({ text: "No." }));
  await app.importFile("trace.json", TRACE);
  await app.titles.first().click();
  await app.rows.filter({ hasText: "get_invoice" }).nth(2).click();
  await app.button("Run again from here").click();
  await expect(app.button("Start 1 run")).toBeDisabled();
  await app.useServer(server);
  await page.getByText("Add a check of the answer").click();
  await app.choose("The last answer passes if", "text");
  await app.field("Required text").fill("no");
  await app.button("Start 1 run").click();
  await expect(page.getByRole("link", { name: "Run 1: passed" })).toBeVisible();
  expect(server.requests[0].body.messages.filter(({ role }) => role === "tool")).toHaveLength(3);
});

test("a sweep is labelled with its values, and Back finds its form", async ({ page, app }) => {
  await page.goto("/#/experiments");
  await app.choose("Scenario", "long-list");
  await sweep(app, "steps", "6, many");
  await expect(page.getByRole("alert")).toContainText('not "many"');
  await app.field("Values, each a variant of its own").fill("6, 25");
  await app.button("Add").click();
  await app.choose("Runs of each", "3");
  await app.field("Name").fill("Steps");
  await app.button("Start 15 runs").click();
  await expect(rowOn(page, "Step limit: 25").getByRole("cell").nth(1)).toHaveText("3 of 3");
  await page.reload();
  await expect(rowOn(page, "Step limit: 6").getByRole("cell").nth(1)).toHaveText("0 of 3");
  await page.goBack();
  await expect(app.field("Name")).toHaveValue("Steps");

  await app.button("Earlier experiments").click();
  await app.button("Delete Steps").click();
  await expect(verdictOn(page)).toContainText("an example");
  await app.button("Undo").click();
  await expect(rowOn(page, "Step limit: 25")).toContainText("3 of 3");
});

test("an experiment that a reload cuts short goes on, in one tab only, to exactly its runs", async ({
  page,
  app,
  serve,
  context,
}) => {
  let isHeld = true;
  const server = await serve((_, number) =>
    number >= 4 && isHeld ? { ending: "hang" } : { text: "45 days." },
  );
  await page.goto("/#/experiments");
  await app.useServer(server);
  for (const name of ["Classic", "Balanced"]) await app.button(`Remove Policy: ${name}`).click();
  await sweep(app, "steps", "5, 6");
  await app.choose("Runs of each", "3");
  await app.button("Start 9 runs").dblclick();
  await expect(page.getByText("4 of 9 runs done")).toBeVisible();

  const other = await context.newPage();
  await other.goto(page.url());
  await appOn(other).choose("Model", "compatible");
  await appOn(other).button("Continue").click();
  await expect(other.getByRole("alert")).toContainText("already running in another tab");
  await other.close();

  await page.reload();
  isHeld = false;
  await expect(page.getByText("incomplete: 4 of 9 runs")).toBeVisible();
  await app.button("Continue").click();
  await expect(page.getByRole("alert")).toContainText("This experiment ran on test-model");
  await app.choose("Model", "compatible");
  await app.button("Continue").click();
  await expect(page.getByRole("link", { name: /^Run 3:/ })).toHaveCount(3);
  await expect(page.getByRole("link", { name: /^Run \d+:/ })).toHaveCount(9);
});

test("it runs a scenario as it was last saved", async ({ page, app, serve }) => {
  const server = await serve(() => ({ text: "Fine." }));
  await page.goto("/#/scenarios");
  await app.button("New scenario").click();
  await app.field("Task").fill("The first task");
  await app.button("Open in the Playground").click();
  await app.useServer(server);
  await app.goTo("Experiment");
  await app.choose("Runs of each", "1");
  await page.getByRole("link", { name: "Edit" }).click();
  await page.getByRole("textbox", { name: "Task" }).fill("The second task");
  await expect(page.getByText(/^Saved\./)).toBeVisible();
  await page.goBack();
  await expect(page.getByText("The second task")).toBeVisible();
  await app.button("Start 3 runs").click();
  await expect.poll(() => server.requests[0]?.body.messages.at(-1).content).toBe("The second task");
});

test("on a paid model it first shows the most that it can cost, and stops at a wrong key", async ({
  page,
  app,
  serve,
}) => {
  const server = await serve(() => ({ status: 401 }));
  await page.goto("/#/experiments");
  await app.useServer({ ...server, provider: "openai", model: "gpt-4o", key: "wrong" });
  await expect(page.getByText("can cost at most $5.00, which is all that is left")).toBeVisible();
  await app.button("Start 30 runs").click();
  await expect(page.getByRole("alert")).toContainText("The key is wrong");
  expect(server.requests.length).toBeLessThan(10);
});

test("the command gives each variant's figures in the order given, and a file that the app opens", async ({
  page,
  app,
  serve,
}) => {
  const { baseUrl } = await serve(stubborn);
  const [trace, out] = ["trace.json", "out.json"].map((name) => test.info().outputPath(name));
  await writeFile(trace, TRACE);
  const model = ["--base-url", baseUrl, "--model", "m"];
  const variants = ["--tool-result", "get_invoice=Error: try another way.", "--add-prompt", "Be brief."];
  const { stdout, stderr } = await loopscope(
    "experiment",
    trace,
    "--from-call",
    "1",
    "--runs",
    "5",
    ...variants,
    ...model,
    "--json",
    "--out",
    out,
  );

  expect(stderr).toContain("15 of 15 runs done");
  expect(JSON.parse(stdout).variants).toMatchObject([
    {
      runs: 5,
      failed: 0,
      looped: 5,
      loopedInterval: [expect.closeTo(0.566, 2), 1],
      succeeded: null,
      verdict: null,
    },
    { looped: 0, verdict: "fewer-loops" },
    { looped: 5, verdict: "unclear" },
  ]);
  await app.importFile("out.json", await readFile(out));
  await page.goto("/#/experiments");
  await expect(verdictOn(page)).toContainText("0 of 5 runs looped, against 5 of 5");

  expect(await loopscope("experiment", trace, "--from-call", "9", ...model)).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("This run has 6 calls"),
  });
});
