import { expect, it } from "vitest";
import { findScenario, SCENARIOS } from "../course/scenarios/catalogue.ts";
import { runScenario } from "../course/scenarios/run-scenario.ts";
import { choosePreset } from "../engine/presets.ts";
import { importFiles, looping, trajectory } from "../formats/import/testing/files.ts";
import { join, OBSERVED_RUN, reply, request, result, runOf, verdict } from "../run/testing/events.ts";
import { markersOf } from "./describe.ts";
import { modelCallOf } from "./entries.ts";
import { foldRepeats } from "./folds.ts";
import { loopMapOf } from "./loop-map.ts";
import { spentSlicesOf } from "./spending.ts";
import { Timeline } from "./timeline.ts";

async function timelineOf(id, preset = "balanced") {
  const choice = choosePreset(preset);
  const timeline = new Timeline(choice.policy);
  const events = [];
  // Event by event, as a live run builds it.
  await runScenario(
    { scenario: findScenario(id), seed: 1, ...choice },
    { onEvent: (event) => events.push(event) && timeline.catchUp(events) },
  );
  return timeline;
}

it("marks repeats, rewordings, reflections and the stop", async () => {
  const { entries } = await timelineOf("endless-research");
  expect(entries.map((entry) => markersOf(entry)[0].text)).toEqual([
    "new",
    "new",
    "new",
    "reflection",
    "like call 1",
    "new",
    "same as call 2, refused",
    "reflection",
    "like call 1, refused",
    "same as call 3, refused",
    "stopped: Reworded search",
    "forced answer",
  ]);
});

it("draws a repeat back to its first occurrence, and a poll as healthy", async () => {
  const { arcs, dots } = loopMapOf(await timelineOf("slow-job"));
  expect(new Set(arcs.map(({ from, isIdle }) => `${from} ${isIdle}`))).toEqual(
    new Set([`${dots[1].x} false`]),
  );
});

it("folds a long repeat into one row, and loses no entry", async () => {
  const { entries } = await timelineOf("stuck-repeat", "unguarded");
  const rows = foldRepeats(entries, new Set());
  expect(rows).toHaveLength(8);
  expect(rows.flatMap((row) => row.entries ?? [row])).toEqual(entries);
});

it.each(SCENARIOS.map(({ id }) => id))("accounts for all the cost of %s", async (id) => {
  const timeline = await timelineOf(id);
  expect(spentSlicesOf(timeline).reduce((sum, { usd }) => sum + usd, 0)).toBeCloseTo(
    timeline.totals.costUsd,
    10,
  );
  expect(timeline.reserved).toBeNull();
});

it("draws a long run with few dots, and loses no repeat among them", async () => {
  const calls = Array.from({ length: 2000 }, (_, n) => {
    const page = n === 1001 ? 1000 : n;
    return ["read_page", { page }, `Page ${page} tells of item ${page * 7} and of nothing else.`];
  });
  const { runs } = await importFiles(
    { "long.json": JSON.stringify(trajectory("long", calls)) },
    { pieceBytes: 1e5 },
  );
  const { dots, arcs, callsPerDot } = loopMapOf(
    new Timeline(choosePreset("balanced").policy).catchUp(runs[0].events),
  );
  expect([dots.length, callsPerDot]).toEqual([125, 16]);
  expect(arcs).toMatchObject([{ call: 1002, isIdle: true }]);
});

const read = ({ events }) => new Timeline(choosePreset("balanced").policy).catchUp(events);

it("keeps every row of an observed run, and shows each step's cost once", () => {
  const { entries, modelCalls } = read(OBSERVED_RUN);
  expect(entries.map(({ type }) => type)).toEqual(["call", "call", "stop", "model", "call", "call"]);
  expect(entries.flatMap((entry) => modelCallOf(entry) ?? [])).toEqual(modelCalls);
  expect([1, 2].map((place) => markersOf(entries[place]).at(-1).text)).toEqual([
    "would have been refused",
    "would have stopped here: Step limit",
  ]);
});

it("puts a warning on the call whose result earned it, where calls overlap", () => {
  const { calls } = read(
    runOf(request, reply(), join(1, "Paris"), join(2, "Oslo"), result(1, "Rain."), verdict("warn", 2)),
  );
  expect(calls.map(({ verdicts }) => verdicts.length)).toEqual([1, 0]);
});

it("remembers the longest turn, where the user has the last word", async () => {
  const { steps, ...rest } = looping("chat");
  const chat = { ...rest, steps: [...steps, { source: "user", message: "Thanks, and what of Sundays?" }] };
  const { runs } = await importFiles({ "chat.json": JSON.stringify(chat) });
  const { meter } = new Timeline(choosePreset("balanced").policy).catchUp(runs[0].events);
  expect([meter.steps, meter.longestTurn.steps]).toEqual([0, 5]);
});
