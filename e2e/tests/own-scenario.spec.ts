import { AxeBuilder } from "@axe-core/playwright";
import { expect } from "@playwright/test";
import { calling } from "../../src/agent/models/testing/model-server.ts";
import { appOn, test } from "../support/app.ts";

const DEFINITION = { name: "get_order", description: "Look up an order.", input_schema: { type: "object" } };

test("a scenario is written, survives a reload with its fault, and runs on a real model", async ({
  page,
  app,
  serve,
}) => {
  const box = (name) => page.getByRole("textbox", { name, exact: true });
  await page.goto("/#/scenarios");
  await app.button("New scenario").click();
  await box("Title").fill("Late parcel");
  await box("Task").fill("Where is order 7?");
  await app.button("Add a user turn").click();
  await box("After answer 1, the user says").fill("And when is the desk open?");
  const chooser = page.waitForEvent("filechooser");
  await app.button("Choose files").click();
  await (
    await chooser
  ).setFiles({
    name: "hours.txt",
    mimeType: "text/plain",
    buffer: Buffer.from("\uFEFFThe café desk opens at nine.", "utf16le"),
  });
  await page.getByText("Paste tool definitions").click();
  await box("Definitions in OpenAI, Anthropic or MCP form").fill(JSON.stringify([DEFINITION]));
  await app.button("Add these tools").click();
  await box("Reply text").fill("In Lyon.");
  await box("For arguments with").fill("id=7");
  await app.choose("The last answer passes if", "text");
  await box("Required text").fill("nine");
  await expect(page.getByText(/^Saved\./)).toBeVisible();

  await page.reload();
  await expect(page.getByText("This is not valid JSON")).toBeVisible();
  expect((await new AxeBuilder({ page }).analyze()).violations).toEqual([]);
  await app.button("Fix 1 field").click();
  await expect(box("For arguments with")).toBeFocused();
  await box("For arguments with").fill('{"id":7}');
  await app.button("Open in the Playground").click();

  await expect(page.getByText("This task needs a real model")).toBeVisible();
  const turns = [
    calling("get_order", { id: 7 }),
    { text: "Lyon." },
    calling("search", { query: "desk" }),
    { text: "At nine." },
  ];
  const server = await serve((_, number) => turns[number]);
  await app.useServer(server);
  await app.run();
  await expect(app.outcome).toContainText("The answer passed the task's check");
  expect(JSON.stringify(server.requests[3].body)).toMatch(/In Lyon.*when is the desk open.*café desk opens/);
});

test("a copy of a built-in task exports, and imports without overwriting later edits", async ({
  page,
  app,
}) => {
  const task = page.getByRole("textbox", { name: "Task", exact: true });
  await page.goto("/#/scenarios");
  await app.choose("Copy a built-in scenario", "slow-job");
  await expect(task).toHaveValue(/Export last quarter/);
  const file = await app.download(app.button("Export"));
  await task.fill("Edited since.");

  await page
    .locator("input[type=file]")
    .first()
    .setInputFiles({ name: "s.json", mimeType: "application/json", buffer: Buffer.from(file) });
  await expect(task).toHaveValue(/Export last quarter/);
  await page.getByRole("link", { name: "Slow job (copy)", exact: true }).click();
  await expect(task).toHaveValue("Edited since.");
});

test("two tabs that edit different parts of a scenario keep both", async ({ page, app, context }) => {
  await page.goto("/#/scenarios");
  await app.button("New scenario").click();
  await expect(app.field("Title")).toBeVisible();
  const other = await context.newPage();
  await other.goto(page.url());
  await expect(other.getByLabel("Title")).toBeVisible();

  for (const [tab, name, text] of [
    [page, "System prompt", "Be brief."],
    [other, "Title", "Mine"],
  ]) {
    await tab.getByRole("textbox", { name }).fill(text);
    await expect(tab.getByText(/^Saved\./)).toBeVisible();
  }
  await expect(other.getByRole("link", { name: "Mine" })).toBeVisible();
  await page.reload();
  await expect(app.field("Title")).toHaveValue("Mine");
  await expect(page.getByRole("textbox", { name: "System prompt" })).toHaveValue("Be brief.");
});

async function writeTools(page, app, names) {
  await page.goto("/#/scenarios");
  await app.button("New scenario").dblclick();
  for (const name of names) {
    await app.button("Add a tool").click();
    await app.field("Name").last().fill(name);
  }
  await expect(page.getByText(/^Saved\./)).toBeVisible();
}

const toolNames = (app) => app.field("Name").evaluateAll((fields) => fields.map(({ value }) => value));

test("two tabs that edit the tools of one scenario keep both edits", async ({ page, app, context }) => {
  await writeTools(page, app, ["a", "b"]);
  const other = appOn(await context.newPage());
  await context.pages()[1].goto(page.url());
  await other.field("Name").first().fill("theirs");
  await expect.poll(() => toolNames(app)).toEqual(["theirs", "b"]);
  await app.field("Name").last().pressSequentially("-and-mine");
  await expect.poll(async () => (await toolNames(other)).join()).toMatch(/^theirs,.*-and-mine/);
});

test("a double click acts once, and what is removed comes back beside later edits", async ({ page, app }) => {
  await writeTools(page, app, ["a", "b", "c"]);
  await expect(page.getByRole("link", { name: "Untitled scenario" })).toHaveCount(1);
  await app.button("Remove tool 1").dblclick();
  await expect.poll(() => toolNames(app)).toEqual(["b", "c"]);
  await app.field("Name").last().fill("later");
  await app.button("Delete").click();
  await page.getByText("Try your own agent").waitFor();
  await app.button("Undo").click();
  await expect.poll(() => toolNames(app)).toEqual(["b", "later"]);
  await app.button("Undo").click();
  await expect.poll(() => toolNames(app)).toEqual(["a", "b", "later"]);
});
