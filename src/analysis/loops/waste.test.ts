import fc from "fast-check";
import { expect, it } from "vitest";
import { call, page } from "../../engine/testing/made-up-runs.ts";
import { imported, scenarioPlans, simulate } from "../../formats/export/testing/runs.ts";
import { totalsOf } from "../../run/totals.ts";
import { spentSlicesOf } from "../spending.ts";
import { Timeline } from "../timeline.ts";
import { analyse, anyMoves, loopsIn, trace } from "./testing/runs.ts";
import { sumWaste } from "./waste.ts";

const read = (number) => call("read_file", { path: `f${number}` }, page(number));
const THRICE_THEN_WORK = [read(1), read(1), read(1), read(2), read(3)];
/** A dollar for a thousand tokens, all of them input. */
const withInputs = (inputs) => ({
  metricsOf: (step) => ({
    metrics: { prompt_tokens: inputs[step], completion_tokens: 0, cost_usd: inputs[step] / 1000 },
  }),
});

it("counts the wasted steps, and what later steps paid to reread them", async () => {
  const { loops } = await analyse(THRICE_THEN_WORK, withInputs([100, 200, 300, 400, 500]));
  // Steps 2 and 3 took 500 tokens, and added 200 that steps 4 and 5 each sent again.
  expect(loops[0].waste).toMatchObject({ calls: 2, tokens: 900, costUsd: expect.closeTo(0.9) });
});

it("stops counting the rereading once the history is cut", async () => {
  const { loops } = await analyse(THRICE_THEN_WORK, withInputs([100, 200, 300, 400, 150]));
  expect(loops[0].waste.tokens).toBe(700);
});

it("leaves unknown what the run does not record", async () => {
  const { loops } = await analyse(THRICE_THEN_WORK);
  expect(loops[0].waste).toEqual({ calls: 2, replies: 0, tokens: null, costUsd: null, elapsedMs: null });
});

function checkWithinTotals(run): number {
  const { loops, totals } = loopsIn(run);
  const wasted = loops.flatMap(({ wastedCalls }) => wastedCalls);
  const waste = sumWaste(loops.map((loop) => loop.waste));
  expect(new Set(wasted).size).toBe(waste.calls);
  expect(waste.calls).toBeLessThanOrEqual(totals.calls);
  expect(waste.tokens ?? 0).toBeLessThanOrEqual(totals.tokens ?? 0);
  expect(waste.costUsd ?? 0).toBeLessThanOrEqual((totals.costUsd ?? 0) + 1e-9);
  expect(waste.elapsedMs ?? 0).toBeLessThanOrEqual(totalsOf(run.events).elapsedMs);
  const slice = spentSlicesOf(Timeline.of(run)).find(({ label }) => label === "Wasted in loops");
  // With a step of unknown cost, the gauge shows no slices.
  const isPriced = totalsOf(run.events).costUsd !== null;
  expect(isPriced ? (slice?.usd ?? 0) - (waste.costUsd ?? 0) : 0).toBeCloseTo(0, 9);
  for (const { firstCall, lastCall, wastedCalls, sketch } of loops) {
    expect(wastedCalls.filter((one) => one < firstCall || one > lastCall)).toEqual([]);
    expect(sketch.dots.some(({ isWasted }) => isWasted)).toBe(true);
    expect(sketch.arcs.filter(({ from, to }) => from >= to || to >= sketch.dots.length)).toEqual([]);
  }
  return loops.length;
}

const anyMetrics = fc.record({
  grows: fc.integer({ min: -300, max: 2000 }),
  output: fc.nat(500),
  cached: fc.nat(100),
  usd: fc.option(fc.nat(50), { freq: 30 }),
  ms: fc.nat(5000),
});

it("counts no call twice, stays within the total and equals the gauge's figure, in any imported run", async () => {
  let found = 0;
  await fc.assert(
    fc.asyncProperty(anyMoves, fc.infiniteStream(anyMetrics), async (moves, stream) => {
      let [input, atMs] = [0, 1.7e12];
      const metricsOf = () => {
        const { grows, output, cached, usd, ms } = stream.next().value;
        input = Math.max(1, input + grows);
        const cached_tokens = Math.floor((input * cached) / 100);
        return {
          timestamp: new Date((atMs += ms)).toISOString(),
          metrics: {
            prompt_tokens: input,
            completion_tokens: output,
            cached_tokens,
            cost_usd: usd && usd / 100,
          },
        };
      };
      found += checkWithinTotals(await imported(trace("run", [read(9), ...moves], { metricsOf })));
    }),
    { seed: 16, numRuns: 150 },
  );
  expect(found).toBeGreaterThan(150);
});

it("does the same in any scenario under any policy", async () => {
  let found = 0;
  await fc.assert(
    fc.asyncProperty(scenarioPlans, async (plan) => {
      found += checkWithinTotals(await simulate(...plan));
    }),
    { seed: 16, numRuns: 40 },
  );
  expect(found).toBeGreaterThan(5);
});
