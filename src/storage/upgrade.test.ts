import "fake-indexeddb/auto";
import { readdirSync, readFileSync } from "node:fs";
import { Dexie } from "dexie";
import { beforeEach, expect, it, vi } from "vitest";
import { parseLoopscopeFile } from "../formats/import/loopscope-file.ts";
import { fingerprintOf } from "../run/same-run.ts";
import { db } from "./database.ts";
import { prepareImport, storeImports } from "./imports.ts";
import { listRuns, loadRun } from "./runs.ts";
import { restoreRuns } from "./trash.ts";

const released = (name, release = "0.1.0") =>
  JSON.parse(readFileSync(`e2e/fixtures/${release}/${name}`, "utf8"));
const standingsOf = (runs) => runs.map(({ origin, status }) => `${origin} ${status}`).toSorted();

/** One run as the library of 0.1.0 wrote it, before and after its stop. */
const [open, stopped] = readFileSync("src/storage/testing/library-0.1.0.jsonl", "utf8")
  .trim()
  .split("\n")
  .map((line) => parseLoopscopeFile(JSON.parse(line)).runs[0]);

const store = (run) => storeImports([prepareImport(run, "Production")]);

beforeEach(() => Promise.all(db.tables.map((table) => table.clear())));

it("gives the runs in a backup of 0.1.0 an origin and a status", () => {
  const { runs } = parseLoopscopeFile(released("backup.json"));
  expect(standingsOf(runs)).toEqual(["import ended", "playground ended"]);
});

/** Puts a release's databases in the place of today's, as a browser has them when it first opens this release. */
async function restore(release, edit = () => {}) {
  await db.delete();
  for (const file of readdirSync(`e2e/fixtures/${release}`).filter((name) => name.startsWith("database"))) {
    const { version, stores } = released(file, release);
    if (stores.runs) edit(stores);
    const opening = indexedDB.open(file.replace(/^database(.*)\.json$/, "loopscope$1"), version);
    opening.onupgradeneeded = () => {
      for (const [name, { keyPath, indexes, rows, keys }] of Object.entries(stores)) {
        const table = opening.result.createObjectStore(name, { keyPath });
        for (const index of indexes) table.createIndex(...index);
        for (const [place, row] of rows.entries()) table.put(row, keys?.[place]);
      }
    };
    await new Promise((opened) => (opening.onsuccess = opened));
    opening.result.close();
  }
  await db.open();
}

it.each(["0.1.0", "0.2.0"])("keeps every row and event of %s, and leaves one database", async (release) => {
  await restore(release);
  for (const [name, { rows }] of Object.entries(released("database.json", release).stores))
    expect(await db.table(name).toArray()).toMatchObject(rows);
  const listed = await listRuns();
  expect(listed.filter(({ state }) => state)).toEqual([]);
  await Promise.all(listed.map(({ id }) => loadRun(id)));
  await expect.poll(() => Dexie.getDatabaseNames()).toEqual(["loopscope"]);
  expect(await db.upgrades.count()).toBe(0);
});

it("gives the rows of 0.1.0 all that later rows have, also in the trash", async () => {
  await restore("0.1.0", ({ runs, trash }) => {
    const [row] = runs.rows.splice(
      runs.rows.findIndex(({ imported }) => imported),
      1,
    );
    trash.rows.push({ id: row.id, deletedAtMs: 1, row });
  });
  await restoreRuns(await db.trash.toCollection().primaryKeys());
  const rows = await listRuns();
  expect(standingsOf(rows)).toEqual(["import ended", "playground ended"]);
  expect(rows.filter(({ task }) => task === "")).toEqual([]);
  const { id, imported } = rows.find((row) => row.imported);
  expect(imported.fingerprint).toBe(fingerprintOf(await loadRun(id)));
});

it("upgrades the other rows where one run's events are damaged", async () => {
  await restore("0.1.0", ({ chunks }) => (chunks.rows[0].events = [null]));
  expect((await listRuns()).map(({ state }) => state ?? "whole").toSorted()).toEqual(["damaged", "whole"]);
});

it("moves the spans and the memory of the feed that 0.2.0 kept apart", async () => {
  await restore("0.2.0");
  const { traces } = released("database-spans.json", "0.2.0").stores;
  const { cursors, seen } = released("database-watch.json", "0.2.0").stores;
  expect([traces, cursors, seen].filter(({ rows }) => rows.length === 0)).toEqual([]);
  expect(await db.spans.toArray()).toEqual(traces.rows);
  expect(await db.feedCursors.bulkGet(cursors.keys)).toEqual(cursors.rows);
  expect(await db.feedRuns.toArray()).toEqual(seen.rows);
});

it("reads a file from the library of 0.1.0 as open until its stop", () => {
  expect([open, stopped]).toMatchObject([
    { origin: "library", status: "open" },
    { origin: "library", status: "ended" },
  ]);
});

it("ends a stored library run with its later file, and never reopens it with an earlier one", async () => {
  await store(open);
  expect(await listRuns()).toMatchObject([{ status: "open", outcome: null }]);
  const justBeforeTheEnd = { ...open, events: stopped.events.slice(0, -1) };
  expect([await store(stopped), await store(justBeforeTheEnd)]).toEqual([["replaced"], ["known"]]);
  expect(await listRuns()).toMatchObject([{ status: "ended" }]);
});

it("opens with its runs where the disk has no room for the spans, and moves those later", async () => {
  const put = Reflect.get(IDBObjectStore.prototype, "put");
  const full = vi.spyOn(IDBObjectStore.prototype, "put").mockImplementation(function (...args) {
    if (this.name === "spans") throw new DOMException("The disk is full.", "QuotaExceededError");
    return put.apply(this, args);
  });
  await restore("0.2.0");
  expect([(await listRuns()).length > 0, await db.spans.count()]).toEqual([true, 0]);

  full.mockRestore();
  db.close();
  await db.open();
  expect(await db.spans.count()).toBeGreaterThan(0);
});

it("upgrades a row that an open tab of 0.1.0 stores afterwards", async () => {
  await restore("0.1.0");
  await db.runs.bulkPut(released("database.json").stores.runs.rows);
  await expect.poll(async () => (await listRuns()).filter(({ state }) => state)).toEqual([]);
});
