import { expect, it } from "vitest";
import { PRESETS } from "../engine/presets.ts";
import { ceilingUsdOf, experimentName, resultsByArm } from "./experiment.ts";

it("keeps an unknown cost and a missing label unknown", () => {
  const trial = { arm: "a", success: true, hasLoop: false, costUsd: 1 };
  expect(
    resultsByArm([
      trial,
      { ...trial, success: false, hasLoop: true, costUsd: 3 },
      { ...trial, arm: "b", success: null, costUsd: null, hasLoop: true },
    ]),
  ).toEqual([
    { arm: "a", runs: 2, succeeded: 1, judged: 2, looped: 1, meanUsd: 2 },
    { arm: "b", runs: 1, succeeded: null, judged: 0, looped: 1, meanUsd: null },
  ]);
});

it("has no ceiling where one budget is checked only after the call", () => {
  expect(ceilingUsdOf([PRESETS.balanced, PRESETS.coding])).toBe(11);
  expect(ceilingUsdOf([PRESETS.balanced, PRESETS.classic])).toBe(Infinity);
});

it("gives an experiment the name of no earlier one, whether or not that is still stored", () => {
  const first = experimentName("Long list", new Date(0), []);
  expect(experimentName("Long list", new Date(5000), [])).not.toBe(first);
  expect(experimentName("Long list", new Date(1), [first])).not.toBe(first);
});
