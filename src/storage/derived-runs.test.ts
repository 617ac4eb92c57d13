import "fake-indexeddb/auto";
import { Dexie } from "dexie";
import { beforeEach, expect, it } from "vitest";
import { sampleOf } from "../analysis/tune/sample.ts";
import { runWorkload } from "../course/scenarios/workload.ts";
import { importFiles, lines, looping, SEARCH, trajectory } from "../formats/import/testing/files.ts";
import { db } from "./database.ts";
import { observeRuns, surveyRuns } from "./derived-runs.ts";
import { prepareImport, storeImports } from "./imports.ts";
import { appendEvents } from "./run-events.ts";
import { editRuns, listRuns, loadRun, refOf } from "./runs.ts";
import { deleteRuns, purgeRuns } from "./trash.ts";

const NO_KINDS = { tools: {} };
const store = (runs) => storeImports(runs.map((run) => prepareImport(run, "Week 1")));
const samples = async (kinds = NO_KINDS, options = {}) =>
  (await observeRuns((await listRuns()).map(refOf), kinds, options)).map(({ sample }) => sample);
const entries = async () => (await new Dexie("loopscope-cache").open()).table("runs");

async function searches(count) {
  const { runs } = await importFiles({ log: lines([trajectory("a", Array(count).fill(SEARCH))]) });
  return runs;
}

beforeEach(() => Promise.all(db.tables.map((table) => table.clear())));

it("gives back what observing gives, without reading the runs again", async () => {
  const runs = await searches(3);
  for await (const run of runWorkload()) if (runs.push(run) >= 60) break;
  await store(runs);
  const fresh = await Promise.all(
    (await listRuns()).map(async (row) => ({
      ...sampleOf(await loadRun(row.id), NO_KINDS),
      title: refOf(row).title,
    })),
  );

  await samples();
  await db.chunks.clear();
  expect(await samples()).toEqual(fresh);
});

it("observes again what another engine observed", async () => {
  await store(await searches(3));
  await samples();
  await (await entries()).toCollection().modify({ engine: "older", "sample.toolCalls": 99 });
  expect(await samples()).toMatchObject([{ toolCalls: 3 }]);
});

it("follows a log that has grown, also past what the caller holds", async () => {
  await store(await searches(2));
  const [observed] = await observeRuns((await listRuns()).map(refOf), NO_KINDS);
  expect(await store(await searches(4))).toEqual(["replaced"]);
  const known = new Map([[observed.sample.id, observed]]);
  expect(await samples(NO_KINDS, { known })).toMatchObject([{ id: observed.sample.id, toolCalls: 4 }]);
});

it("follows a run that is appended to", async () => {
  const [{ events, ...imported }] = await searches(3);
  const header = { ...imported, origin: "library", status: "open" };
  const cursor = await appendEvents(header, 0, events.slice(0, -1));
  const [before] = await samples();
  await appendEvents(header, cursor, events.slice(-1));
  const [after] = await samples();
  expect(after.recording.moments).toHaveLength(before.recording.moments.length + 1);
});

it("follows a tool's kind there and back, and ignores the kind of a tool that the run never calls", async () => {
  await store(await searches(3));
  const kindUnder = async (tools) =>
    (await samples({ tools }))[0].recording.moments.find(({ seen }) => seen.type === "call").seen.kind;
  expect(await kindUnder({})).toBe("read");
  expect(await kindUnder({ search: { kind: "poll" } })).toBe("poll");
  expect(await kindUnder({})).toBe("read");
  await db.chunks.clear();
  expect(await kindUnder({ other: { kind: "poll" } })).toBe("read");
});

it("follows a title and a label, and forgets a deleted run", async () => {
  await store(await searches(3));
  const [{ id }] = await samples();
  await editRuns([[id, { title: "Opening hours", label: true }]]);
  expect(await samples()).toMatchObject([{ title: "Opening hours", success: true }]);
  await purgeRuns(await deleteRuns([id]));
  expect(await samples()).toEqual([]);
  expect(await (await entries()).get(id)).toBeUndefined();
});

const storeLog = async (record) => store((await importFiles({ log: lines([record]) })).runs);
const surveys = async () => surveyRuns((await listRuns()).map(refOf));

it("finds a run's loops once, and still follows its title and label", async () => {
  await storeLog(looping("a"));
  const [first] = await surveys();
  expect(first).toMatchObject({ title: "When does the café open?", loops: [{ kind: "repeat" }] });

  await db.chunks.clear();
  await editRuns([[first.id, { title: "Mine", label: true }]]);
  expect(await surveys()).toEqual([{ ...first, title: "Mine", success: true }]);
});

it("finds them again when the run has grown", async () => {
  await storeLog(trajectory("a", [SEARCH]));
  expect(await surveys()).toMatchObject([{ loops: [], prediction: { by: "replay", stop: null } }]);
  await storeLog(trajectory("a", Array(9).fill(SEARCH)));
  expect(await surveys()).toMatchObject([
    { loops: [{ lastCall: 9 }], prediction: { by: "replay", stop: { guard: "duplicate" } } },
  ]);
});

it("derives one record for both Loops and Tune", async () => {
  await storeLog(looping("a"));
  await surveys();
  await db.chunks.clear();
  expect(await samples()).toMatchObject([{ toolCalls: 5 }]);
});
