import "fake-indexeddb/auto";
import { beforeEach, expect, it } from "vitest";
import { importFiles, lines, looping, SEARCH, trajectory } from "../formats/import/testing/files.ts";
import { db } from "./database.ts";
import { prepareImport, storeImports } from "./imports.ts";
import { editRuns, listRuns, loadRun } from "./runs.ts";

beforeEach(() => Promise.all(db.tables.map((table) => table.clear())));

async function store(record, name = "log.json") {
  const { runs } = await importFiles({ [name]: lines([record]) });
  return storeImports(runs.map((run) => prepareImport(run, "Week 1")));
}

it("adds nothing for a file that it has, even under another name", async () => {
  const record = looping(undefined);
  expect([await store(record), await store(record), await store(record, "copy.json")]).toEqual([
    ["added"],
    ["known"],
    ["known"],
  ]);
  expect(await listRuns()).toMatchObject([{ outcome: null, collection: "Week 1", repeats: { calls: 4 } }]);
});

it("replaces a log that has grown, at the same address, and never with a shorter one", async () => {
  await store(trajectory("a", [SEARCH]));
  const [{ id }] = await listRuns();
  await editRuns([[id, { label: true }]]);
  expect([await store(looping("a")), await store(trajectory("a", [SEARCH, SEARCH]))]).toEqual([
    ["replaced"],
    ["known"],
  ]);
  expect((await loadRun(id)).events.filter(({ type }) => type === "tool-requested")).toHaveLength(5);
  expect(await listRuns()).toMatchObject([{ label: true }]);
});

it("keeps two different runs that share an id", async () => {
  await store(looping("task-1"));
  expect(await store(trajectory("task-1", [["read", {}, "Other."]]))).toEqual(["added"]);
  expect(await listRuns()).toHaveLength(2);
});
