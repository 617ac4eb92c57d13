import { writeFile } from "node:fs/promises";
import { expect } from "@playwright/test";
import { calling } from "../../src/agent/models/testing/model-server.ts";
import { BLANK_REQUEST } from "../../src/agent/tools/http.ts";
import { startEverything, startToolServer } from "../../src/agent/tools/testing/servers.ts";
import { BLANK_TOOL, startScenario } from "../../src/course/scenarios/own/own-scenario.ts";
import { toLoopscopeJson } from "../../src/formats/export/loopscope.ts";
import { appOn, test } from "../support/app.ts";
import { loopscope } from "../support/cli.ts";

const inTurn =
  (...calls) =>
  ({ messages }) =>
    calls[messages.filter(({ role }) => role === "tool").length] ?? { text: "Done." };
const resultsAt = ({ requests }) =>
  requests.at(-1).body.messages.flatMap(({ role, content }) => (role === "tool" ? content : []));

async function newScenario(page, app) {
  await page.goto("/#/scenarios");
  await app.button("New scenario").click();
  await app.field("Task").fill("Do it.");
}

async function runOn(app, model) {
  await app.button("Open in the Playground").click();
  await app.choose("Preset", "unguarded");
  await app.useServer(model);
  await app.run();
}

test("sandboxed code reaches no network, page or key, and is fetched only when used", async ({
  page,
  app,
  serve,
}) => {
  const outside = await startToolServer();
  const tries = [
    `fetch("${outside.origin}")`,
    "document.title",
    "localStorage['loopscope-keys']",
    "while (true);",
    "6 * 7",
  ];
  const model = await serve(inTurn(...tries.map((code) => calling("run_javascript", { code }))));
  const fetched = [];
  page.context().on("request", (request) => fetched.push(request.url()));
  await newScenario(page, app);
  await app.button("Add a code runner").click();
  expect(fetched.join()).not.toMatch(/sandbox|emscripten|mcp-session/);
  await runOn(app, { ...model, key: "sk-a-secret-key" });

  expect(fetched.join()).toMatch(/sandbox/);
  expect(resultsAt(model)).toEqual([
    expect.stringMatching(/fetch.* is not defined/),
    expect.stringMatching(/document.* is not defined/),
    expect.stringMatching(/localStorage.* is not defined/),
    expect.stringContaining("endless loop"),
    "42",
  ]);
  expect(outside.requests).toEqual([]);
  outside.close();
});

test("a file or link contacts no tool until the user agrees, and carries no secret", async ({
  page,
  app,
  serve,
  browser,
}) => {
  const orders = await startToolServer(() => "Shipped.");
  const model = await serve(inTurn(calling("get_order", {})));
  await newScenario(page, app);
  await app.button("Add a tool").click();
  await app.field("Name").fill("get_order");
  await app.choose("Results come from", "http");
  await app.choose("Kind", "read");
  await app.field("Address").fill(`${orders.origin}/orders`);
  await app.field("Headers").fill("X-Key: {{secret}}");
  await app.button("Open in the Playground").click();
  await page.getByText(`Its tools contact ${orders.origin}`).click();
  await app.field("Secret, if the server needs one").fill("open-sesame");
  await app.useServer(model);
  await app.run();
  expect(orders.requests).toMatchObject([{ url: "/orders", headers: { "x-key": "open-sesame" } }]);

  const [link] = page.url().split("&run=");
  const backup = JSON.stringify(await app.backUp());
  expect(backup).not.toContain("open-sesame");
  const other = await (await browser.newContext()).newPage();
  const theirs = appOn(other);
  await theirs.importFile("backup.json", backup);
  await other.goto(link);
  await theirs.useServer(model);
  await theirs.button("Run").click();
  await expect(other.getByRole("alert").last()).toContainText(`get_order contacts ${orders.origin}`);
  expect(orders.requests).toHaveLength(1);

  await theirs.button(`Allow ${orders.origin}`).click();
  await theirs.run();
  expect(orders.requests[1].headers["x-key"]).toBe("");
  await other.context().close();
  orders.close();
});

test("an MCP server's tools are ticked and called, and one that changes things waits for approval", async ({
  page,
  app,
  serve,
}) => {
  const [everything, noCors] = [await startEverything(), await startToolServer(undefined, { cors: false })];
  const model = await serve(
    inTurn(calling("get-sum", { a: 2, b: 3 }), calling("toggle-simulated-logging", {})),
  );
  try {
    await newScenario(page, app);
    await app.button("Add from an MCP server…").click();
    await page.getByLabel("Server's address").fill(noCors.origin);
    await app.button("List its tools").click();
    await expect(page.getByRole("alert")).toContainText("CORS");
    await page.getByLabel("Server's address").fill(everything.url);
    await app.button("List its tools").click();
    for (const name of ["get-sum only reads", "toggle-simulated-logging needs approval"])
      await page.getByRole("switch", { name }).check();
    await app.button("Add 2 tools").click();
    await runOn(app, model);
    expect(resultsAt(model)).toEqual(["The sum of 2 and 3 is 5."]);
    await expect(app.outcome).toContainText(/approval/);
  } finally {
    noCors.close();
    await everything.close();
  }
});

test("a typed task can be researched on Wikipedia", async ({ page, app, serve }) => {
  const json = { query: { search: [{ title: "Ada Lovelace" }] } };
  await page.context().route("https://en.wikipedia.org/**", (route) => route.fulfill({ json }));
  const model = await serve(inTurn(calling("search_wikipedia", { query: "Ada" })));
  await app.open("stuck-repeat");
  await app.button("Type your own task").click();
  await page.getByRole("textbox", { name: "Your task" }).fill("Who was Ada Lovelace?");
  await app.button("Research it on Wikipedia instead").click();
  await expect(page.getByText("Its tools contact https://en.wikipedia.org")).toBeVisible();
  await app.useServer(model);
  await app.run();
  expect(resultsAt(model)).toEqual([expect.stringContaining("Ada Lovelace")]);
});

test("the command runs a function at once, and contacts a server only with --allow-tool", async ({
  serve,
}) => {
  const orders = await startToolServer(() => "Shipped.");
  const model = await serve(inTurn(calling("count", {}), calling("get_order", {})));
  const tools = [
    { ...BLANK_TOOL, name: "count", code: "const run = () => 1 + 1;" },
    { ...BLANK_TOOL, name: "get_order", http: { ...BLANK_REQUEST, url: orders.origin } },
  ];
  const file = test.info().outputPath("scenario.json");
  await writeFile(file, toLoopscopeJson({ scenarios: [{ ...startScenario(), request: "Do it.", tools }] }));
  const run = (...more) => loopscope("run", file, "--base-url", model.baseUrl, "--model", "m", ...more);

  expect(await run()).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("add --allow-tool get_order"),
  });
  expect([...orders.requests, ...model.requests]).toEqual([]);
  expect(await run("--allow-tool", "get_order")).toMatchObject({ status: 0 });
  expect(resultsAt(model)).toEqual(["2", "Shipped."]);
  orders.close();
});
