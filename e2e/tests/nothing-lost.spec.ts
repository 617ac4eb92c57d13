import { expect } from "@playwright/test";
import { lines, looping, SEARCH, trajectory } from "../../src/formats/import/testing/files.ts";
import { appOn, test } from "../support/app.ts";
import { deleteDatabase, dumpDatabase, restoreDatabase } from "../support/database.ts";

const manyRuns = (length) => lines(Array.from({ length }, (_, n) => looping(`run-${n}`)));
const countOf = async (page, store) => (await dumpDatabase(page)).stores[store].rows.length;

test("a reload in the middle of an import keeps whole runs, and importing again adds the rest", async ({
  page,
  app,
}) => {
  const file = manyRuns(2500);
  await page.goto("/#/runs");
  await app.pickFile("week.jsonl", file);
  await page.getByText(/[1-9][\d,]* runs? added/).waitFor();
  await page.reload();
  const kept = await countOf(page, "runs");
  expect(kept).toBeGreaterThan(0);
  expect(kept).toBeLessThan(2500);
  expect(await countOf(page, "chunks")).toBe(kept);

  await app.pickFile("week.jsonl", file);
  await page.getByRole("heading", { name: /\b2,500 runs/ }).waitFor();
});

test("two tabs that import one file and run at once store everything once", async ({
  page,
  app,
  context,
}) => {
  const apps = [app, appOn(await context.newPage())];
  // Both ask for the file first, since one tab's runs change what the other shows.
  const pickers = await Promise.all(apps.map((one) => one.askForFile()));
  await Promise.all(
    apps.map(async (one, place) => {
      await pickers[place]("week.jsonl", manyRuns(200));
      await one.awaitImport();
      await one.open(["slow-job", "long-list"][place]);
      await one.runInstantly();
    }),
  );
  await page.goto("/#/runs");
  await page.getByRole("heading", { name: /\b202 runs/ }).waitFor();
  expect(await countOf(page, "runs")).toBe(202);
});

test("a file is imported though another tab filled the empty list while it was being chosen", async ({
  page,
  app,
  context,
}) => {
  const pick = await app.askForFile();
  await appOn(await context.newPage()).importFile("first.json", JSON.stringify(looping("first")));
  await expect(app.button("Choose files")).toBeHidden();

  await pick("second.json", JSON.stringify(looping("second")));
  await app.awaitImport();
  expect(await countOf(page, "runs")).toBe(2);
});

test("on a full disk a run still finishes and downloads, an import says why it stopped, and old runs stay", async ({
  page,
  app,
  context,
  baseURL,
}) => {
  // It is set first, since the browser remembers how much room a database had.
  const cdp = await context.newCDPSession(page);
  await cdp.send("Storage.overrideQuotaForOrigin", { origin: baseURL, quotaSize: 100_000 });
  await app.importFile("old.json", JSON.stringify(looping("old")));

  await app.open("endless-research", "unguarded");
  await app.runInstantly();
  await expect(page.getByRole("alert")).toContainText(/not being saved.*storage is full/);
  expect(JSON.parse(await app.download()).runs[0].events.at(-1).reason).toBe("budget_exceeded");

  await page.goto("/#/runs");
  await app.pickFile("week.jsonl", manyRuns(200));
  await expect(page.getByRole("alert")).toContainText("storage is full");
  await page.getByRole("link", { name: "old" }).click();
  await expect(app.outcome).toContainText("5 tool calls");
});

for (const [how, breakIt] of Object.entries({
  missing: () => Object.defineProperty(window, "indexedDB", { value: undefined }),
  refused: () => {
    IDBFactory.prototype.open = IDBFactory.prototype.databases = () => {
      throw new DOMException("Access is denied.", "SecurityError");
    };
  },
})) {
  test(`with IndexedDB ${how}, the app works and says that it is not saving`, async ({ page, app }) => {
    await page.addInitScript(breakIt);
    await app.open("stuck-repeat");
    await expect(app.notices).toContainText("not saving");
    await app.runInstantly();
    await expect(app.outcome).toContainText("Stopped at call");
    expect(JSON.parse(await app.download()).runs).toHaveLength(1);
    await app.goTo("Runs");
    await expect(page.getByRole("alert")).toContainText("allows Loopscope no storage");
    await app.goTo("Lessons");
    await app.button("Start the first lesson").waitFor();
  });
}

/** Stores three runs and damages two, once the list has read them all into the cache. */
async function damageTwoRuns(page, app) {
  await app.importFile(
    "week.jsonl",
    lines([looping("bad row"), looping("bad events"), trajectory("good", [SEARCH])]),
  );
  // The list names a run's loop once its record is in the cache.
  await expect(page.getByRole("table").getByText("wasted")).toHaveCount(2);
  const dump = await dumpDatabase(page);
  const rowOf = (title) => dump.stores.runs.rows.find((row) => row.title === title);
  dump.stores.chunks.rows.find(({ runId }) => runId === rowOf("bad events").id).events[2] = "garbage";
  Object.assign(rowOf("bad row"), { totals: null, title: { not: "text" } });
  await restoreDatabase(page, dump);
}

test("damaged runs are named, and harm neither the list nor a backup", async ({ page, app }) => {
  await damageTwoRuns(page, app);

  await page.goto("/#/runs");
  expect((await app.backUp()).runs).toMatchObject([{ title: "good" }]);
  await expect(page.getByRole("alert")).toHaveText("The file leaves out 2 damaged runs.");

  await page.goto("/#/runs");
  await page.getByRole("row", { name: "Damaged" }).getByRole("checkbox").check();
  await app.button("Delete").click();
  await expect(app.titles).toHaveCount(2);
  await page.getByRole("link", { name: "bad events" }).click();
  await expect(page.getByRole("alert")).toHaveText("This stored run is damaged, at events.2.");
});

test("Tune leaves out the damaged runs that it has to read", async ({ page, app }) => {
  await damageTwoRuns(page, app);
  await deleteDatabase(page, "loopscope-cache");

  await page.goto("/#/tune");
  await expect(page.getByText(/left out/)).toHaveText("1 run: 1 with no label. 2 damaged runs left out.");
});
