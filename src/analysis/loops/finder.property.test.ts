import fc from "fast-check";
import { expect, it } from "vitest";
import { SCENARIOS } from "../../course/scenarios/catalogue.ts";
import { findGuard } from "../../engine/guards.ts";
import { parsePolicy } from "../../engine/policy-file.ts";
import { PRESETS } from "../../engine/presets.ts";
import { imported, simulate } from "../../formats/export/testing/runs.ts";
import { replay } from "../replay.ts";
import { reportOn } from "../report.ts";
import { surveyOf } from "../survey.ts";
import { Timeline } from "../timeline.ts";
import { anyMoves, trace } from "./testing/runs.ts";

/** Gives the kind of the loop, once it is certain that the stop and the loop agree. */
function checkStop(run, stop) {
  const timeline = Timeline.of(run);
  const { pattern, firstCall, lastCall, wasted } = timeline.loopStoppedBy(stop);
  const { loops, stopName, prediction } = surveyOf(run);
  expect(loops).toContainEqual(expect.objectContaining({ kind: pattern.kind, firstCall, lastCall }));
  expect(stopName ?? prediction.stop.name).toBe(pattern.label);

  // The first of the stop's calls may be a fair try, and so may a cycle's whole first lap.
  const { calls } = stop.evidence;
  const repeats = calls.slice(stop.guard === "cycle" ? Math.ceil(calls.length / 2) : 1);
  expect(wasted.map(({ request }) => request.call)).toEqual(expect.arrayContaining(repeats));
  return pattern.kind;
}

it("gives every stop by a pattern's guard its loop, with the same name and calls, in any trace", async () => {
  const kinds = new Set();
  await fc.assert(
    fc.asyncProperty(anyMoves, async (moves) => {
      const run = await imported(
        trace("run", moves.some((move) => !move.isCompaction) ? moves : [...moves, []]),
      );
      const { stop } = replay(Timeline.of(run).recording, PRESETS["loops-only"]);
      if (!stop) return;
      kinds.add(checkStop(run, stop));
      expect(reportOn(run, PRESETS["loops-only"]).stop.loop.kind).toBe(checkStop(run, stop));
    }),
    { seed: 25, numRuns: 400 },
  );
  expect([...kinds]).toEqual(
    expect.arrayContaining(["repeat", "cycle", "same-error", "rewording", "sent-again"]),
  );
});

const STRICT = {
  duplicate: { strikes: 1 },
  errors: { max: 2 },
  stall: { max: 2, pollPatience: 2 },
  textLoop: { replies: 2, inReply: 2 },
  delegation: { maxDepth: 1 },
};

it("does the same for a live run, also where one guard is stricter than its default", async () => {
  const files = [
    { extends: "loops-only" },
    ...Object.entries(STRICT).map(([key, to]) => ({ extends: "unguarded", [key]: to })),
  ];
  const kinds = new Set();
  for (const { id } of SCENARIOS.filter((one) => !["context-snowball", "parallel-burst"].includes(one.id))) {
    for (const file of files) {
      const run = await simulate(id, { ...parsePolicy(file).policy, steps: { max: 30 } });
      const { stop } = Timeline.of(run).recording;
      if (stop && findGuard(stop.guard).patterns) kinds.add(checkStop(run, stop));
    }
  }
  expect([...kinds]).toEqual(
    expect.arrayContaining(["repeated-text", "delegation", "endless-wait", "cycle"]),
  );
});

it("says that merry-go-round goes round six pages, although it is stopped after three", async () => {
  const run = await simulate("merry-go-round", { extends: "balanced" });
  expect(surveyOf(run)).toMatchObject({
    stopName: "Cycle",
    loops: [
      { kind: "cycle", firstCall: 2, lastCall: 10, sentence: expect.stringContaining("round of 6 calls") },
    ],
  });
});

it("stops no run for a loop before the model has been told of it, and has gone on", async () => {
  const policies = [
    { extends: "loops-only" },
    ...Object.entries({ ...STRICT, cycle: true }).map(([key, to]) => ({ extends: "unguarded", [key]: to })),
  ];
  let stops = 0;
  await fc.assert(
    fc.asyncProperty(anyMoves, fc.constantFrom(...policies), async (moves, file) => {
      const timeline = Timeline.of(await imported(trace("run", [...moves, []])));
      const { stop, verdicts } = replay(timeline.recording, parsePolicy(file).policy);
      if (!stop) return;
      stops += 1;
      const replyOf = (call) => timeline.calls[call - 1].asked.reply;
      const last = replyOf(stop.toolCall);
      const wasTold = verdicts.some(({ told, toolCall }) => told && replyOf(toolCall) < last);
      const inLastReply = stop.evidence.calls.filter((call) => replyOf(call) === last);
      expect(wasTold || inLastReply.length > 1).toBe(true);
    }),
    { seed: 26, numRuns: 400 },
  );
  expect(stops).toBeGreaterThan(100);
});
