import { expect } from "@playwright/test";
import { calling } from "../../src/agent/models/testing/model-server.ts";
import { lines, looping, SEARCH } from "../../src/formats/import/testing/files.ts";
import { test } from "../support/app.ts";

test("one click compares a run with its unguarded twin", async ({ page, app }) => {
  await app.open("stuck-repeat");
  await app.runInstantly();
  await app.button("Compare with unguarded").click();
  await expect(page.getByRole("row", { name: /^Outcome/ })).toContainText(
    /the same call to search.*gone on for ever/,
  );
  await expect(page.getByRole("row", { name: /^Preset/ })).toContainText(/Balanced.*Unguarded/);
  await expect(page.getByRole("row", { name: "Step limit 25 off" })).toBeVisible();
  await expect(page.getByRole("row", { name: "2 first difference" })).toContainText("refused");
  await expect(page.getByRole("region", { name: "Cost" }).getByRole("listitem")).toHaveText([
    /^A \$/,
    /^B \$/,
  ]);
});

test("the unguarded twin has the run's price, whatever is on screen", async ({ page, app }) => {
  await app.open("good-research");
  await app.runInstantly();
  await app.button("Options").click();
  await app.choose("Price", "as");
  await page.getByPlaceholder("gpt-4o").fill("gpt-4o-mini");
  await app.button("Compare with unguarded").click();
  const settings = page.getByRole("region", { name: "Settings that differ" });
  await expect(settings).toContainText("Preset");
  await expect(settings).not.toContainText("Price");
});

test("a run that used up one tool's calls is resumed with that limit raised", async ({ page, app }) => {
  await app.open("stuck-repeat", "unguarded");
  await page.getByText("Rules per tool").click();
  await page.locator("summary", { hasText: "· read" }).first().click();
  await app.field("Most calls").first().fill("2");
  await app.runInstantly();
  await app.button("Resume…").click();
  await page.getByLabel(": most calls").fill("6");
  await page.getByLabel("A summary of where things stand").fill("Look in the archive.");
  await app.button("Resume").click();
  await expect(app.outcome).toContainText("limit of 6 calls");
  await expect(page.getByRole("region", { name: "Cost gauge" })).toContainText("of the last such turn");
});

test("a stopped run is resumed only with what it needs, and parent and child link to each other", async ({
  page,
  app,
}) => {
  await app.open("out-of-phase");
  await app.runInstantly();
  await app.button("Resume…").click();
  await app.button("Resume").click();
  await expect(page.getByRole("alert")).toContainText("Approve the blocked call, or refuse it");
  await page.getByRole("radio", { name: "Refuse it" }).check();
  await app.button("Resume").click();
  await expect(app.outcome).toContainText("Completed");
  await expect(app.rows.filter({ hasText: "resumed here" })).toContainText("Blocked, by Permissions");

  await app.more();
  await page.getByRole("link", { name: "Parent run" }).click();
  await expect(app.outcome).toContainText("Blocked");
  await app.more();
  await page.getByRole("link", { name: "Child run 1" }).click();
  await expect(app.outcome).toContainText("Completed");
});

test("a run is forked at a step with other settings", async ({ page, app }) => {
  await app.open("long-list", "classic");
  await app.runInstantly();
  await app.choose("Preset", "balanced");
  await app.rows.filter({ hasText: "page=5" }).click();
  await app.button("Run again from here").click();
  await expect(app.outcome).toContainText("Completed");
  await app.more();
  await page.getByRole("link", { name: "Compare with parent" }).click();
  await expect(page.getByText("The runs first differ at call 11")).toBeVisible();
});

test("an imported loop becomes a scenario, and is tried on a real model", async ({ page, app, serve }) => {
  const turns = [calling("search", SEARCH[1]), calling("search", { query: "menu" }), { text: "From nine." }];
  const server = await serve((_, number) => turns[number]);
  await page.goto("/#/runs");
  await app.pickFile("stuck.json", lines([looping("stuck")]));
  await page.getByRole("link", { name: /\bstuck$/ }).click();
  await (await app.more("Make a scenario")).click();
  await page.getByText("Open in the Playground").click();
  await app.useServer(server);
  await app.run();

  const results = server.requests[2].body.messages.filter(({ role }) => role === "tool");
  expect(results.map(({ content }) => content)).toEqual([SEARCH[2], expect.stringContaining("not recorded")]);
});
