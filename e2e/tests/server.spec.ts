import { expect } from "@playwright/test";
import { calling } from "../../src/agent/models/testing/model-server.ts";
import { test } from "../support/app.ts";

const SEARCH = calling("search", { query: "chunk size" });

test.beforeEach(({ app }) => app.open("good-research"));

test("a typed task and prompt run on a server, whose loop is stopped", async ({ page, app, serve }) => {
  const words = "MISSING: <img src=x> the size";
  const server = await serve((body) => (body.tool_choice === "none" ? { text: words } : SEARCH));
  await app.useServer(server);
  await app.button("Type your own task").click();
  await page.getByRole("textbox", { name: "Your task" }).fill("How big is a chunk?");
  await app.button("Show and edit text").click();
  await page.getByRole("textbox", { name: "System prompt" }).fill("Answer like a pirate.");
  await app.run();

  await expect(app.outcome).toContainText("Stopped at call");
  await expect(app.outcome).not.toContainText("simulated");
  await expect(app.rows.nth(1)).toContainText(/same as call 1, refused.*320 tok/);
  await expect(app.rows.last()).toContainText(words);
  expect(server.requests[0].body.messages).toMatchObject([
    { content: expect.stringContaining("Answer like a pirate.") },
    { content: "How big is a chunk?" },
  ]);
});

test("temperature and effort are sent only once they are set", async ({ page, app, serve }) => {
  const server = await serve(() => ({ text: "PARTIAL: I do not know." }));
  await app.useServer(server);
  await app.run();
  expect(Object.keys(server.requests[0].body).join()).not.toMatch(/temperature|effort/);

  await page.getByText("Temperature and effort").click();
  await app.enter("Temperature, from 0 to 2", "0.2");
  await app.choose("Reasoning effort", "low");
  await app.run();
  expect(server.requests.at(-1).body).toMatchObject({ temperature: 0.2, reasoning_effort: "low" });
});

test("the clock runs while a request hangs, and Stop aborts it", async ({ page, app, serve }) => {
  const server = await serve(() => ({ text: "Let me think about", ending: "hang" }));
  await app.useServer(server);
  await app.button("Run").click();
  await expect(app.rows).toContainText(["Let me think about"]);
  await expect(page.getByLabel("Cost gauge")).toContainText(/0:0[2-9] \//);
  await app.button("Stop").click();
  await expect(app.outcome).toContainText("Cancelled");
  await expect.poll(() => server.requests[0].isClosed).toBe(true);
});

test("a CORS refusal is told from a server that is down", async ({ app, serve }) => {
  const server = await serve(() => SEARCH, { cors: false });
  await app.useServer(server);
  await app.run();
  await expect(app.outcome).toContainText(/Failed.*is up, but did not let this page read its reply \(CORS\)/);

  server.close();
  await app.run();
  await expect(app.outcome).toContainText(/Failed.*could not be reached.*4 attempts/);
});

test("a cut-off stream is retried, and a wrong key is not", async ({ app, serve }) => {
  const server = await serve(
    (_, number) => [SEARCH, { text: "The si", ending: "reset" }][number] ?? { status: 401 },
  );
  await app.useServer({ ...server, key: "sk-wrong-key" });
  await app.run();
  await expect(app.outcome).toContainText(/Failed.*The key is wrong/);
  await expect(app.rows).toContainText(["chunk size", "broke off", "key is wrong"]);
  expect(server.requests).toHaveLength(3);
});

test("a broken URL is named before anything runs", async ({ page, app }) => {
  await app.useServer({ baseUrl: "localhost:8080" });
  await app.button("Run").click();
  await expect(page.getByRole("alert").first()).toContainText(
    "The base URL must be an http:// or https:// address",
  );
  await expect(app.outcome).toContainText("Ready");
});
