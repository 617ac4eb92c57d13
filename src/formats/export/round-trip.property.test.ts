import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { hostileRuns, runHostile } from "../../agent/testing/hostile.ts";
import { reportOn } from "../../analysis/report.ts";
import { eventsOf } from "../../run/events.ts";
import {
  exported,
  hostileTraces,
  imported,
  LOOPS_ONLY,
  readBack,
  scenarioPlans,
  simulate,
} from "./testing/runs.ts";

const HEADER = {
  id: "hostile",
  origin: "playground",
  status: "ended",
  parentRunId: null,
  title: "Hostile",
  startedAt: null,
  settings: null,
};

const KINDS = [
  ["simulated runs under varied policies", scenarioPlans, (plan) => simulate(...plan)],
  [
    "live runs with hostile models and tools",
    hostileRuns,
    async (plan) => ({ ...HEADER, events: (await runHostile(plan)).events }),
  ],
  ["imported runs with hostile text", hostileTraces, imported],
];

const callsOf = ({ events }) => [...eventsOf(events, "tool-requested"), ...eventsOf(events, "tool-returned")];

/** Advice on recording content depends on where a run came from, which these formats do not keep. */
const figuresOf = (run) => ({ ...reportOn(run, LOOPS_ONLY), captureAdvice: undefined });

describe.each(KINDS)("for %s", (_, plans, runOf) => {
  const forAll = (check) =>
    fc.assert(
      fc.asyncProperty(plans, async (plan) => check(await runOf(plan))),
      { seed: 6, numRuns: 40 },
    );

  it("Loopscope JSON reads back exactly", () =>
    forAll(async (run) => {
      expect(await readBack(exported("loopscope", [run]))).toEqual([run]);
    }));

  it.each(["atif", "otlp"])("%s reads back with the same calls, tokens, cost and verdicts", (format) =>
    forAll(async (run) => {
      const [again] = await readBack(exported(format, [run]));
      expect(callsOf(again)).toEqual(callsOf(run));
      expect(figuresOf(again)).toEqual(figuresOf(run));
    }),
  );
});
