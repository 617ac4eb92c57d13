import "fake-indexeddb/auto";
import { beforeEach, expect, it, vi } from "vitest";
import { NO_PAUSE } from "../analysis/tune/pausing.ts";
import { cutsUnder } from "../analysis/tune/running-totals.ts";
import { PRESETS } from "../engine/presets.ts";
import { kindsOf } from "../engine/tool-rules.ts";
import { importFiles, lines, SEARCH, trajectory } from "../formats/import/testing/files.ts";
import { forgetCached } from "./cache.ts";
import { db } from "./database.ts";
import { observeRuns } from "./derived-runs.ts";
import { prepareImport, storeImports } from "./imports.ts";
import { editRuns, listRuns, refOf } from "./runs.ts";
import { keepTotals, readLastTotals, updateTotals } from "./totalled-runs.ts";
import { deleteRuns, purgeRuns } from "./trash.ts";

async function store(id, searches) {
  const { runs } = await importFiles({ log: lines([trajectory(id, Array(searches).fill(SEARCH))]) });
  await storeImports(runs.map((run) => prepareImport(run, "Week 1")));
}

/** A visit to Tune in a fresh page: what it shows, and how many runs it had to observe. */
async function visit(policy = PRESETS.balanced) {
  const kinds = kindsOf(policy);
  const observe = vi.fn((some) => observeRuns(some, kinds));
  const refs = (await listRuns()).map(refOf);
  const totals = await updateTotals(await readLastTotals(), { refs, kinds, policy }, observe, NO_PAUSE);
  await keepTotals(totals);
  const cuts = cutsUnder(totals.runs, policy);
  const runs = totals.runs.map(({ point }, place) => ({ ...point, stoppedBy: cuts[place]?.guard }));
  return {
    runs: runs.toSorted((a, b) => a.toolCalls - b.toolCalls),
    observed: observe.mock.calls[0][0].length,
  };
}

beforeEach(async () => {
  await Promise.all(db.tables.map((table) => table.clear()));
  await forgetCached([]);
  await store("short", 1);
  await store("long", 6);
});

it("answers a second visit, and another budget, without observing", async () => {
  const first = await visit();
  expect(first).toMatchObject({ observed: 2, runs: [{ stoppedBy: undefined }, { stoppedBy: "duplicate" }] });
  expect(await visit()).toEqual({ ...first, observed: 0 });
  expect(await visit({ ...PRESETS.balanced, steps: { max: 1 } })).toMatchObject({
    observed: 0,
    runs: [{}, { stoppedBy: "steps" }],
  });
});

it("observes only a run that is new or has grown", async () => {
  await visit();
  await store("short", 2);
  await store("new", 3);
  expect(await visit()).toMatchObject({
    observed: 2,
    runs: [{ toolCalls: 2 }, { toolCalls: 3 }, { toolCalls: 6 }],
  });
});

it.each([
  ["a loop guard", { ...PRESETS.unguarded, maxOutputTokens: PRESETS.balanced.maxOutputTokens }],
  ["a tool's kind", { ...PRESETS.balanced, tools: { search: { kind: "poll" } } }],
])("starts afresh where %s has changed", async (_, policy) => {
  await visit();
  expect(await visit(policy)).toMatchObject({ observed: 2, runs: [{}, { stoppedBy: undefined }] });
});

it("follows a title and a label without observing", async () => {
  const [{ id }] = (await visit()).runs;
  await editRuns([[id, { title: "Opening hours", label: true }]]);
  expect(await visit()).toMatchObject({ observed: 0, runs: [{ title: "Opening hours", success: true }, {}] });
});

it("keeps nothing of a deleted run", async () => {
  const [{ id }] = (await visit()).runs;
  const deleted = await deleteRuns([id]);
  expect((await visit()).runs).toMatchObject([{ toolCalls: 6 }]);
  await purgeRuns(deleted);
  expect(await readLastTotals()).toBeUndefined();
});
