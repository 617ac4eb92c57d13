import "fake-indexeddb/auto";
import { beforeEach, expect, it } from "vitest";
import { exported, LOOPS_ONLY, readBack } from "../formats/export/testing/runs.ts";
import { importFiles, lines, looping, SEARCH, trajectory } from "../formats/import/testing/files.ts";
import { db } from "./database.ts";
import { prepareImport, storeImports } from "./imports.ts";
import { editRuns, listRuns, loadRun } from "./runs.ts";
import { deleteRuns, restoreRuns } from "./trash.ts";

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
  expect(await listRuns()).toMatchObject([{ outcome: null, collection: "Week 1" }]);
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

it.each([["Bugs"], [undefined]])("leaves a log that has grown where it was filed: %s", async (collection) => {
  await store(trajectory("a", [SEARCH]));
  await editRuns([[(await listRuns())[0].id, { collection }]]);
  expect(await store(looping("a"))).toEqual(["replaced"]);
  expect((await listRuns()).map((row) => row.collection)).toEqual([collection]);
});

const withSteps = (record, more) => ({
  ...record,
  steps: record.steps.map((step) => ({ ...step, ...more })),
});
const onDay = (day, record) => withSteps(record, { timestamp: `2026-01-0${day}T09:00:00Z` });
const twice = (more) => trajectory("a", [SEARCH, SEARCH], more);

it.each([
  ["began at another time", onDay(1, twice()), onDay(2, looping("a"))],
  ["is alike in all but its time", onDay(1, twice()), onDay(2, twice())],
  ["had another model", twice({ agent: { name: "helper", model_name: "o3" } }), looping("a")],
  ["used other tokens", withSteps(twice(), { metrics: { prompt_tokens: 7 } }), looping("a")],
  ["was judged, and so had finished", twice({ extra: { success: false } }), looping("a")],
])("keeps another try at the same task that %s", async (_, one, other) => {
  expect([await store(one), await store(other), await store(one)]).toEqual([["added"], ["added"], ["known"]]);
});

it("undoes the deletion of a grown log after its first part came again", async () => {
  await store(twice());
  await store(looping("a"));
  const [{ id }] = await listRuns();
  await deleteRuns([id]);
  await store(twice());
  await restoreRuns([id]);
  expect((await loadRun(id)).events.filter(({ type }) => type === "tool-requested")).toHaveLength(5);
});

async function storeWithoutContent(records, format = "loopscope") {
  const { runs } = await importFiles({ "log.json": lines(records) });
  const shared = await readBack(exported(format, runs, { policy: LOOPS_ONLY, withoutContent: true }));
  return storeImports(shared.map((run) => prepareImport(run, "Shared")));
}

const OTHER = ["search", { query: "prices" }, "Two euros for a cup, says the café's menu."];

it.each(["loopscope", "atif", "otlp"])(
  "never takes a run without content for a longer one: %s",
  async (format) => {
    const records = [trajectory("a", [OTHER]), looping("a")];
    expect(await storeWithoutContent(records, format)).toEqual(["added", "added"]);
    expect(await storeWithoutContent(records, format)).toEqual(["known", "known"]);
  },
);

it("keeps runs of one shape and id that were exported together without content", async () => {
  expect(await storeWithoutContent([trajectory("a", [OTHER]), trajectory("a", [SEARCH])])).toEqual([
    "added",
    "added",
  ]);
});

it("keeps the labels of two logs with no id and no content apart", async () => {
  await storeWithoutContent([trajectory(undefined, [OTHER])]);
  await storeWithoutContent([trajectory(undefined, [SEARCH], { extra: { success: true } })]);
  expect(new Set((await listRuns()).map(({ source }) => source.success))).toEqual(new Set([null, true]));
});

it("knows a run without content in a backup, after it was labelled", async () => {
  await storeWithoutContent([looping("a")]);
  const [{ id }] = await listRuns();
  await editRuns([[id, { label: true }]]);
  expect(await storeImports([prepareImport(await loadRun(id), "Backup")])).toEqual(["known"]);
});

it("reads a log afresh that 0.1.0 had stored with other events", async () => {
  const { runs } = await importFiles({ "log.json": lines([onDay(1, looping("a"))]) });
  const misread = runs[0].events.map((event) =>
    event.type === "tool-requested" ? { ...event, tool: `running tool: ${event.tool}` } : event,
  );
  const released = prepareImport({ ...runs[0], events: misread, label: true }, "Old");
  await storeImports([released]);
  await db.runs.update(released.row.id, { "imported.mayBeMisread": true });
  expect(await store(onDay(1, looping("a")))).toEqual(["replaced"]);
  expect(await listRuns()).toMatchObject([{ label: true, collection: "Old" }]);
});

it.each(["toSorted", "toReversed"])(
  "restores look-alike runs from a backup at their addresses: %s",
  async (order) => {
    await storeWithoutContent([trajectory("a", [OTHER]), trajectory("a", [SEARCH])]);
    const idsOf = async () => (await listRuns()).map(({ id }) => id).toSorted();
    const ids = await idsOf();
    const backup = await Promise.all(ids[order]().map(loadRun));
    await db.runs.clear();
    await storeImports(backup.map((run) => prepareImport(run, "Backup")));
    expect(await idsOf()).toEqual(ids);
  },
);
