import fc from "fast-check";
import { expect, it } from "vitest";
import { runWorkload } from "../../course/scenarios/workload.ts";
import { PRESETS } from "../../engine/presets.ts";
import { cutsUnder, runTotalsOf, totalsKeyOf } from "./running-totals.ts";
import { sampleOf } from "./sample.ts";
import { cutOf } from "./score.ts";
import { samplesOf } from "./testing/samples.ts";

const upTo = (max, min = 1) => fc.integer({ min, max });
const orOff = (settings) => fc.oneof(fc.constant(false), fc.record(settings, { noNullPrototype: true }));

/** Imported runs with several turns, parallel and repeated calls, and round figures that a limit can equal. */
const traces = fc
  .array(
    fc.record({
      isUser: fc.constantFrom(false, false, false, false, true),
      items: fc.array(upTo(6), { maxLength: 4 }),
      tokens: fc.constantFrom(500, 1000, 1000, 1000, 4000, 4000, undefined),
    }),
    { minLength: 1, maxLength: 14, size: "max" },
  )
  .map((steps) => ({
    schema_version: "ATIF-v1.8",
    agent: { name: "helper", model_name: "gpt-4o" },
    extra: { success: steps.length % 3 > 0 },
    steps: steps.map(({ isUser, items, tokens }, step) => ({
      source: isUser ? "user" : "agent",
      message: isUser ? `Now write up the figures of branch ${"abcdefghijklmn"[step]}.` : "",
      timestamp: new Date(Date.UTC(2025, 0, 1, 0, 0, 10 * step)).toISOString(),
      ...(!isUser && {
        tool_calls: items.map((id, n) => ({
          tool_call_id: `c${n}`,
          function_name: "read",
          arguments: { id },
        })),
        observation: { results: items.map((id, n) => ({ source_call_id: `c${n}`, content: `Item ${id}` })) },
        metrics: tokens && { prompt_tokens: tokens, completion_tokens: 500 },
      }),
    })),
  }));

const limits = fc.record({
  steps: fc.record({ max: upTo(20) }),
  toolCalls: orOff({ max: upTo(25), perReply: upTo(5) }),
  deadline: orOff({ maxSeconds: upTo(15).map((tens) => 10 * tens) }),
  maxUsd: upTo(40).map((cents) => cents / 100),
  maxTokens: upTo(60).map((count) => 500 * count),
});
const ceiling = orOff({ check: fc.constantFrom("before", "after"), per: fc.constantFrom("run", "turn") });
const bases = fc
  .tuple(
    fc.constantFrom(...Object.values(PRESETS)),
    fc.record({
      cost: ceiling,
      tokens: ceiling,
      steps: orOff({ max: upTo(20) }),
      forcedAnswer: orOff({}),
      maxOutputTokens: fc.constantFrom(256, 2048),
      tools: fc.constantFrom({}, { read: { maxCalls: 4 } }, { read: { exempt: true } }),
    }),
  )
  .map(([preset, changes]) => ({ ...preset, ...changes }));

const limited = (base, { steps, maxUsd, maxTokens, ...rest }) => ({
  ...base,
  ...rest,
  steps: base.steps && steps,
  cost: base.cost && { ...base.cost, maxUsd },
  tokens: base.tokens && { ...base.tokens, max: maxTokens },
});
const figuresOf = (cut) => cut && [cut.by, cut.guard, cut.savedSteps, cut.savedUsd];

it("gives the figures of a full replay, whatever the limits", async () => {
  const records = fc.sample(traces, { seed: 15, numRuns: 60 });
  const samples = await samplesOf(records.map((trace, id) => ({ session_id: `run-${id}`, ...trace })));
  for await (const run of runWorkload()) if (samples.push(sampleOf(run, { tools: {} })) >= 120) break;
  const guards = new Set();

  fc.assert(
    fc.property(bases, fc.array(limits, { minLength: 4, maxLength: 4 }), (base, moves) => {
      const totals = samples.map(runTotalsOf(limited(base, moves[0])));
      for (const policy of moves.map((move) => limited(base, move))) {
        const cuts = samples.map((sample) => cutOf(sample, policy));
        expect(totalsKeyOf(policy)).toBe(totalsKeyOf(limited(base, moves[0])));
        expect(cutsUnder(totals, policy).map(figuresOf)).toEqual(cuts.map(figuresOf));
        for (const cut of cuts) guards.add(`${cut?.by} ${cut?.guard}`);
      }
    }),
    { seed: 15, numRuns: 80, endOnFailure: true },
  );
  const stops = ["steps", "toolCalls", "cost", "tokens", "deadline", "duplicate"].map(
    (name) => `stop ${name}`,
  );
  expect([...guards]).toEqual(expect.arrayContaining([...stops, "refusal duplicate", "limit tokens"]));
});

it.each([
  { cycle: { laps: 9 } },
  { steps: false },
  { forcedAnswer: false },
  { maxOutputTokens: 99 },
  { cost: { ...PRESETS.balanced.cost, check: "after" } },
])("does not answer a change of %j", (change) => {
  expect(totalsKeyOf({ ...PRESETS.balanced, ...change })).not.toBe(totalsKeyOf(PRESETS.balanced));
});
