import { expect, it } from "vitest";
import { wilsonInterval } from "./intervals.ts";
import { conclusionOf, resultsOf, verdictOf } from "./results.ts";

const trials = (variant, count, more) =>
  Array.from({ length: count }, () => ({
    variant,
    hasFailed: false,
    loop: null,
    success: null,
    costUsd: 1,
    ...more,
  }));
const LOOPED = { loop: "repeat" };

it("gives Wilson's interval, as Newcombe (1998) tabulates it", () => {
  const rounded = (count, of) => wilsonInterval({ count, of }).map((edge) => Number(edge.toFixed(4)));
  expect([rounded(81, 263), rounded(0, 20), rounded(1, 29)]).toEqual([
    [0.2553, 0.3662],
    [0, 0.1611],
    [0.0061, 0.1718],
  ]);
});

it("counts a provider's failure apart, and never as a run that did not loop", () => {
  const [a, b] = resultsOf(
    ["A", "B"],
    [...trials("A", 10, LOOPED), ...trials("B", 1, LOOPED), ...trials("B", 9, { hasFailed: true })],
  );
  expect(b).toMatchObject({ failed: 9, looped: { count: 1, of: 1 }, against: { looped: "unclear" } });
  expect(conclusionOf([a, b]).sentences.join()).toContain("failed in 9");
});

it("says both of a variant that loops less and passes less, and does not call it a help", () => {
  const results = resultsOf(
    ["A", "B"],
    [...trials("A", 10, { ...LOOPED, success: true }), ...trials("B", 10, { success: false })],
  );
  expect(verdictOf(results[1])).toBe("loops less, but passes less");
  expect(conclusionOf(results).headline).toMatch(/^No variant is clearly better/);
});

it("credits a guard, which cannot prevent a loop, with the runs that got out of theirs", () => {
  const results = resultsOf(
    ["A", "B"],
    [...trials("A", 10, LOOPED), ...trials("B", 10, { ...LOOPED, gotOut: true })],
  );
  expect(conclusionOf(results).headline).toBe(
    "“B” helped: 10 of 10 runs got out of their loop, against 0 of 10.",
  );
});

it("has no mean cost where a run's cost is unknown", () => {
  const [result] = resultsOf(["A"], [...trials("A", 2), ...trials("A", 1, { costUsd: null })]);
  expect(result.meanCostUsd).toBeNull();
});
