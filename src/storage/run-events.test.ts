import "fake-indexeddb/auto";
import { beforeEach, expect, it } from "vitest";
import { findScenario } from "../course/scenarios/catalogue.ts";
import { runScenario } from "../course/scenarios/run-scenario.ts";
import { choosePreset } from "../engine/presets.ts";
import { totalsOf } from "../run/totals.ts";
import { db } from "./database.ts";
import { appendEvents, readEvents } from "./run-events.ts";
import { editRuns, followRun, listRuns, loadRun } from "./runs.ts";

const { events, ...made } = await runScenario({
  scenario: findScenario("endless-research"),
  seed: 1,
  ...choosePreset("balanced"),
});
const header = { ...made, origin: "watch", status: "open" };
const { id } = header;
const append = (from, to) => appendEvents(header, from, events.slice(from, to));

beforeEach(() => Promise.all(db.tables.map((table) => table.clear())));

it("stores each event once, however often and by however many it is sent", async () => {
  const cursors = await Promise.all([append(0, 9), append(0, 9), append(4, 20), append(2, 6)]);
  expect(cursors).toEqual([9, 9, 20, 20]);
  expect(await readEvents(id)).toEqual(events.slice(0, 20));
  expect(await listRuns()).toMatchObject([{ totals: totalsOf(events.slice(0, 20)) }]);
});

it("refuses a gap, and other events in the place of stored ones", async () => {
  await expect(append(3, 9)).rejects.toThrow("gap");
  await append(0, 9);
  await expect(append(10, 12)).rejects.toThrow("has 9 events stored");
  await expect(appendEvents(header, 5, events.slice(6, 20))).rejects.toThrow("other events");
  expect(await readEvents(id)).toEqual(events.slice(0, 9));
});

it("keeps the user's edits", async () => {
  const edits = { title: "Mine", label: true, collection: "Week 1" };
  await append(0, 9);
  await editRuns([[id, edits]]);
  await append(9);
  expect(await loadRun(id)).toMatchObject({ ...edits, status: "ended", events });
});

it.each([0, 4, 9, 15, 20, 25])("reads from cursor %i", async (cursor) => {
  await append(0, 9);
  await append(9, 20);
  expect(await readEvents(id, cursor)).toEqual(events.slice(cursor, 20));
});

it("leaves an outside run open, neither running nor cancelled, until its writer ends it", async () => {
  await append(0, 9);
  const [row] = await listRuns();
  expect([row.status, row.state, row.outcome]).toEqual(["open", undefined, null]);
  expect(await loadRun(id)).toEqual({ ...header, events: events.slice(0, 9) });
  await appendEvents({ ...header, status: "ended" }, 9, []);
  await append(0, 9);
  expect(await listRuns()).toMatchObject([{ status: "ended", outcome: null }]);
});

it("follows a run without reading again what it has", async () => {
  await append(0, 9);
  const before = await followRun(id);
  expect(await followRun(id, before)).toBe(before);
  await append(9);
  await db.chunks.delete([id, 0]);
  const { run } = await followRun(id, before);
  expect(run).toEqual({ ...header, status: "ended", events });
  expect(run.events).toBe(before.run.events);
});
