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

it("keeps a run whose steps all come again in another, but not as its start", async () => {
  const answer = ["answer", {}, "At nine."];
  await store(trajectory("task-1", [SEARCH, answer]));
  expect(await store(trajectory("task-1", [SEARCH, SEARCH, SEARCH, answer]))).toEqual(["added"]);
});

it("replaces a log whose last call had no result yet", async () => {
  await store(trajectory("a", [SEARCH, ["read", {}, null]]));
  expect(await store(trajectory("a", [SEARCH, ["read", {}, "Done."]]))).toEqual(["replaced"]);
  expect(await store(trajectory("a", [SEARCH, ["read", {}, null]]))).toEqual(["known"]);
});

it("takes a label and a name from a second copy, and overrules none", async () => {
  await store(looping("a"));
  expect(await store(looping("a", { extra: { success: false } }))).toEqual(["labelled"]);
  const run = await loadRun((await listRuns())[0].id);
  const restore = (edits) => storeImports([prepareImport({ ...run, ...edits }, "Backup")]);
  expect(await restore({ label: true, title: "Door" })).toEqual(["labelled"]);
  expect(await restore({ label: false, title: "Other" })).toEqual(["known"]);
  expect(await listRuns()).toMatchObject([{ label: true, title: "Door", source: { success: false } }]);
});

it("gives back an argument of any name", async () => {
  await store(trajectory("a", [["set", JSON.parse('{"__proto__": 1}'), "Set."]]));
  const { events } = await loadRun((await listRuns())[0].id);
  expect(Object.keys(events.find(({ type }) => type === "tool-requested").args)).toEqual(["__proto__"]);
});
