import "fake-indexeddb/auto";
import { beforeEach, expect, it } from "vitest";
import { findScenario } from "../course/scenarios/catalogue.ts";
import { runScenario } from "../course/scenarios/run-scenario.ts";
import { choosePreset } from "../engine/presets.ts";
import { totalsOf } from "../run/totals.ts";
import { db } from "./database.ts";
import { prepareImport, storeImports } from "./imports.ts";
import { stampOf } from "./run-row.ts";
import { editRuns, followRun, listRuns, loadRun } from "./runs.ts";
import { deleteRuns, purgeRuns, restoreRuns } from "./trash.ts";
import { WatchedRuns } from "./watched-runs.ts";

const { events } = await runScenario({
  scenario: findScenario("stuck-repeat"),
  seed: 1,
  ...choosePreset("unguarded"),
});
const source = {
  format: "Watch",
  file: "spans",
  id: "a",
  success: null,
  totals: null,
  hasEstimatedCost: false,
};
const HEADER = {
  id: "a",
  origin: "watch",
  status: "open",
  parentRunId: null,
  title: "a",
  startedAt: null,
  settings: null,
  source,
};
const SETTING = { out: "/runs", policy: { name: "loops-only", ...choosePreset("loops-only") } };

/** Every state that the run has had on the server. A cursor is a place in this list. */
let states;
let passedOver;
const serve = (served, header) => states.push({ served, header: { ...HEADER, ...header } });

function newTab() {
  const runs = new WatchedRuns({
    async read(id, cursor) {
      if (id === "broken") throw new Error("No.");
      if (id !== "a") return undefined;
      const { served, header } = states.at(-1);
      const held = states[cursor]?.served ?? [];
      let from = 0;
      while (from < served.length && served[from] === held[from]) from += 1;
      return { header, via: "otlp", from, events: served.slice(from), cursor: String(states.length - 1) };
    },
    passOver: (id) => void passedOver.push(id),
  });
  return (ids = ["a"]) => runs.catchUp(ids, SETTING);
}

let catchUp;
beforeEach(async () => {
  await Promise.all(db.tables.map((table) => table.clear()));
  [states, passedOver, catchUp] = [[], [], newTab()];
  serve(events.slice(0, 6));
  await catchUp();
});

it("lists an open run with the guard that would stop it, as it grows", async () => {
  const before = await followRun("a");
  expect(before.row).toMatchObject({ watched: { wouldStop: undefined } });
  serve(events.slice(0, 42));
  await catchUp();
  const { run, row } = await followRun("a", before);
  expect(run.events).toBe(before.run.events);
  expect(run.events).toEqual(events.slice(0, 42));
  expect(row).toMatchObject({
    status: "open",
    totals: totalsOf(run.events),
    watched: { wouldStop: "duplicate" },
  });
});

it.each([
  ["changes an event", events.slice(0, 6).with(3, { ...events[3], agent: "other" })],
  ["removes events", events.slice(0, 3)],
])("shows a run anew when the feed %s", async (_, revised) => {
  const before = await followRun("a");
  serve(revised);
  await catchUp();
  const { run, row } = await followRun("a", before);
  expect(run.events).toEqual(revised);
  expect(stampOf(row)).not.toBe(stampOf(before.row));
});

it("takes the feed's title until the user gives one, and keeps the user's edits", async () => {
  serve(events.slice(0, 8), { title: "The task" });
  await catchUp();
  expect(await loadRun("a")).toMatchObject({ title: "The task", collection: "Watched" });
  const edits = { title: "Mine", label: false, collection: undefined };
  await editRuns([["a", edits]]);
  serve(events.slice(1, 9), { title: "The task", status: "ended" });
  await catchUp();
  expect(await loadRun("a")).toMatchObject({ ...edits, status: "ended" });
});

it("does not bring back a deleted run, and an undo brings back all of it", async () => {
  await deleteRuns(["a"]);
  serve(events.slice(0, 12));
  await catchUp();
  expect(await listRuns()).toEqual([]);
  await restoreRuns(["a"]);
  expect((await loadRun("a")).events).toEqual(events.slice(0, 12));

  await purgeRuns(await deleteRuns(["a"]));
  serve(events.slice(0, 20));
  await newTab()();
  expect([await listRuns(), await db.chunks.count()]).toEqual([[], 0]);
});

it("stores each event once when two tabs follow", async () => {
  serve(events.slice(0, 12));
  expect((await Promise.all([catchUp(), newTab()()])).flat()).toEqual(["a"]);
  serve(events.slice(0, 20));
  await catchUp();
  expect((await loadRun("a")).events).toEqual(events.slice(0, 20));
});

it("passes over a run that is gone or cannot be read", async () => {
  serve(events.slice(0, 12));
  await catchUp(["gone", "broken", "a"]);
  expect(passedOver).toEqual(["broken"]);
  expect(await listRuns()).toMatchObject([{ id: "a", cursor: 12 }]);
});

it("knows a watched run when its journal or a backup is imported, before or after the feed", async () => {
  const copy = () => prepareImport({ ...HEADER, events: events.slice(0, 6) }, "Backup");
  expect(await storeImports([copy()])).toEqual(["known"]);
  await purgeRuns(await deleteRuns(["a"]));
  expect(await storeImports([copy()])).toEqual(["added"]);
  serve(events.slice(0, 12));
  await catchUp();
  expect(await listRuns()).toMatchObject([{ id: "a", collection: "Backup", cursor: 12 }]);
});
