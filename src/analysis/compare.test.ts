import { expect, it } from "vitest";
import { parsePolicy } from "../guards/policy-file.ts";
import { findScenario } from "../scenarios/catalogue.ts";
import { runScenario } from "../scenarios/run-scenario.ts";
import { align, costCurveOf, differingSettings } from "./compare.ts";
import { Timeline } from "./timeline.ts";

async function longList(file, seed = 1) {
  const choice = parsePolicy(file);
  const run = await runScenario({ scenario: findScenario("long-list"), seed, ...choice });
  return { run, timeline: new Timeline(choice.policy).catchUp(run.events) };
}

it("lists only the settings that differ", async () => {
  const runs = [await longList({}), await longList({ steps: { max: 4 }, cycle: false }, 2)];
  expect(differingSettings(runs.map(({ run }) => run))).toEqual([
    { name: "seed", values: ["1", "2"] },
    { name: "cycle", values: ["laps 2", "off"] },
    { name: "steps", values: ["max 25", "max 4"] },
  ]);
});

it("does not take a reflection for a divergence", async () => {
  const runs = [await longList({}), await longList({ reflection: false })];
  expect(align(runs.map(({ timeline }) => timeline)).divergesAt).toBeNull();
});

it("diverges at the first call that one run never made, and loses no entry", async () => {
  const timelines = [await longList({}), await longList({ steps: { max: 4 } })].map(
    ({ timeline }) => timeline,
  );
  const { rows, divergesAt } = align(timelines);
  expect(divergesAt).toBe(5);
  expect(rows.flatMap(({ cells }) => cells[1])).toEqual(timelines[1].entries);
  expect(costCurveOf(timelines[1]).at(-1)).toBe(timelines[1].totals.costUsd);
});
