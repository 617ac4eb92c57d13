import { expect, it } from "vitest";
import { findScenario } from "../course/scenarios/catalogue.ts";
import { runScenario } from "../course/scenarios/run-scenario.ts";
import { parsePolicy } from "../engine/policy-file.ts";
import { importRuns } from "../formats/import/import-runs.ts";
import { priceAtRates } from "../run/prices/price.ts";
import { align, costCurveOf, partingOf } from "./compare.ts";
import { differingSettings } from "./settings.ts";
import { Timeline } from "./timeline.ts";

async function longList(file, seed = 1) {
  const choice = parsePolicy(file);
  const run = await runScenario({ scenario: findScenario("long-list"), seed, ...choice });
  return { run, timeline: new Timeline(choice.policy).catchUp(run.events) };
}

it("lists only the settings that differ", async () => {
  const runs = [await longList({}), await longList({ steps: { max: 4 }, cycle: false }, 2)];
  expect(differingSettings(runs.map(({ run }) => run))).toEqual([
    { name: "Seed", values: ["1", "2"], isMain: true },
    { name: "Step limit", values: ["25", "4"], isMain: true },
    { name: "Cycles", values: ["2 laps", "off"], isMain: false },
  ]);
});

it("names a lesser setting, a tool's rule and a price that differ", async () => {
  const { run } = await longList({});
  const other = await runScenario({
    scenario: findScenario("long-list"),
    seed: 1,
    simulatedPrice: priceAtRates({ inputUsd: 1, outputUsd: 2 }, "Your own price"),
    ...parsePolicy({ toolCalls: { perReply: 5 }, tools: { search: { maxCalls: 2 } } }),
  });
  expect(differingSettings([run, other])).toMatchObject([
    { name: "Price", values: [expect.stringContaining("$3 in"), expect.stringContaining("$1 in")] },
    { name: "Call limit: most calls in one reply", values: ["20", "5"] },
    { name: "search: most calls", values: ["not set", "2"] },
  ]);
});

it("does not take a reflection for a divergence", async () => {
  const runs = [await longList({}), await longList({ reflection: false })];
  expect(align(runs.map(({ timeline }) => timeline)).firstDifference).toBeUndefined();
});

it("diverges at the first call that one run never made, and loses no entry", async () => {
  const timelines = [await longList({}), await longList({ steps: { max: 4 } })].map(
    ({ timeline }) => timeline,
  );
  const { rows } = align(timelines);
  expect(partingOf(align(timelines))).toMatch(/^The runs first differ at call 5: only A called/);
  expect(rows.flatMap(({ cells }) => cells[1])).toEqual(timelines[1].entries);
  expect(costCurveOf(timelines[1]).at(-1)).toBe(timelines[1].totals.costUsd);
});

it("lines equal calls up past an extra one, and tells a different result from a different call", async () => {
  const timelineOf = async (...calls) => {
    const messages = calls.flatMap(([query, content], id) => [
      {
        role: "assistant",
        tool_calls: [{ id: `${id}`, function: { name: "search", arguments: `{"query":"${query}"}` } }],
      },
      { role: "tool", tool_call_id: `${id}`, content },
    ]);
    const blob = new Blob([JSON.stringify(messages)]);
    for await (const { run } of importRuns([{ name: "chat.json", stream: () => blob.stream() }]))
      return Timeline.of(run);
  };
  const alignment = align([
    await timelineOf(["a", "1"], ["b", "2"], ["c", "3"], ["d", "4"]),
    await timelineOf(["a", "403"], ["x", "9"], ["b", "2"], ["c", "3"], ["e", "4"]),
  ]);
  expect(alignment.rows.map(({ difference }) => difference)).toEqual([
    "result",
    "missing",
    undefined,
    undefined,
    "call",
  ]);
  expect(partingOf(alignment)).toBe(
    "The runs first differ at call 1: the same call to search got a different result",
  );
});
