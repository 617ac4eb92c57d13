import "fake-indexeddb/auto";
import { beforeEach, expect, it, vi } from "vitest";
import { findScenario } from "../course/scenarios/catalogue.ts";
import { runScenario } from "../course/scenarios/run-scenario.ts";
import { choosePreset } from "../engine/presets.ts";
import { totalsOf } from "../run/totals.ts";
import { db } from "./database.ts";
import { emptyRow } from "./run-row.ts";
import { RunWriter } from "./run-writer.ts";
import { listRuns, loadRun } from "./runs.ts";
import { deleteRuns, purgeRuns, restoreRuns } from "./trash.ts";

const run = await runScenario({
  scenario: findScenario("endless-research"),
  seed: 1,
  ...choosePreset("balanced"),
});
const { events, ...header } = run;

beforeEach(() => Promise.all(db.tables.map((table) => table.clear())));

async function saveInSteps(...lengths) {
  const writer = new RunWriter({ ...header, status: "open" });
  for (const length of lengths) await writer.save(events.slice(0, length));
  return writer;
}

it("gives back a run that was saved step by step", async () => {
  (await saveInSteps(3, 9, 20, events.length)).close();
  expect(await loadRun(run.id)).toEqual(run);
  expect(await listRuns()).toMatchObject([
    { totals: totalsOf(events), outcome: { reason: "no_progress", guard: "duplicate" } },
  ]);
});

it("shows a run as running until its writer is gone, and then as cancelled with all that it had", async () => {
  const writer = await saveInSteps(20);
  expect((await listRuns())[0].outcome).toBeNull();
  writer.close();
  expect((await listRuns())[0].outcome.reason).toBe("cancelled");
  expect((await loadRun(run.id)).events).toEqual([
    ...events.slice(0, 20),
    expect.objectContaining({ reason: "cancelled" }),
  ]);
});

it("makes up for a failed write with the next", async () => {
  const writer = await saveInSteps(5);
  vi.spyOn(db.runs, "put").mockRejectedValueOnce(new Error("The disk is full."));
  await expect(writer.save(events.slice(0, 12))).rejects.toThrow("disk is full");
  await writer.save(events);
  writer.close();
  expect(await loadRun(run.id)).toEqual(run);
});

it("brings a deleted run back whole, until it is purged with its events", async () => {
  (await saveInSteps(9, events.length)).close();
  await deleteRuns([run.id]);
  expect(await listRuns()).toEqual([]);
  await restoreRuns([run.id]);
  expect(await loadRun(run.id)).toEqual(run);

  await deleteRuns([run.id]);
  await purgeRuns([run.id]);
  expect([await db.runs.count(), await db.chunks.count()]).toEqual([0, 0]);
  await expect(restoreRuns([run.id])).rejects.toThrow("too late");
});

it("spares the events of a deleted run that has been stored again", async () => {
  (await saveInSteps(events.length)).close();
  await deleteRuns([run.id]);
  (await saveInSteps(events.length)).close();
  await purgeRuns([run.id]);
  expect(await loadRun(run.id)).toEqual(run);
});

it.each([{ title: 7 }, { totals: null }, { startedAt: "soon" }, { storedAtMs: undefined }, { settings: {} }])(
  "lists a row with %j as damaged, beside the good ones",
  async (damage) => {
    (await saveInSteps(events.length)).close();
    await db.runs.put({ ...(await db.runs.get(run.id)), id: "bad", ...damage });
    expect(await listRuns()).toMatchObject([{ id: run.id }, { id: "bad", state: "damaged" }]);
  },
);

it("lists every one of thousands of runs once, newest first", async () => {
  const ids = Array.from({ length: 4001 }, (_, n) => `run ${n}`);
  await db.runs.bulkPut(ids.map((id, n) => ({ ...emptyRow(header), id, storedAtMs: -n })));
  expect((await listRuns()).map(({ id }) => id)).toEqual(ids);
});
