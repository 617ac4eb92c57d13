import { expect, it } from "vitest";
import { findScenario } from "../course/scenarios/catalogue.ts";
import { runScenario } from "../course/scenarios/run-scenario.ts";
import { parsePolicy } from "../engine/policy-file.ts";
import { choosePreset } from "../engine/presets.ts";
import { Recording } from "./recording.ts";
import { replay } from "./replay.ts";
import { testabilityOf } from "./testability.ts";

async function whatIf(id, preset, file) {
  const { events } = await runScenario({ scenario: findScenario(id), seed: 1, ...choosePreset(preset) });
  const { policy } = parsePolicy(file);
  const recording = Recording.of(events, policy);
  return { ...replay(recording, policy), ...testabilityOf(recording, policy) };
}

it("finds exactly where a tighter limit would have stopped a run", async () => {
  const { stop } = await whatIf("endless-research", "balanced", { steps: { max: 7 } });
  expect(stop).toMatchObject({ guard: "steps", toolCall: 7, isEstimate: false });
});

it("says that a run would have continued under a looser limit", async () => {
  expect(await whatIf("endless-research", "balanced", { duplicate: { strikes: 5 } })).toMatchObject({
    stop: null,
    wouldContinue: true,
  });
});

it("says that a run would have continued where its answer is now turned down", async () => {
  expect(await whatIf("false-done", "unguarded", {})).toMatchObject({ stop: null, wouldContinue: true });
});

it("marks what follows a refusal that the agent never got as an estimate", async () => {
  const { verdicts, refused } = await whatIf("stuck-repeat", "unguarded", { extends: "loops-only" });
  expect(refused).toEqual([2, 3]);
  expect([verdicts[0].isEstimate, verdicts.at(-1).isEstimate]).toEqual([false, true]);
});

it("has the fuse for a guarded run, as a fresh one would", async () => {
  const { stop } = await whatIf("stuck-repeat", "unguarded", { extends: "unguarded", retries: true });
  expect(stop).toMatchObject({ guard: "fuse", isEstimate: false });
});

it("cannot test reflection at an interval that was not recorded", async () => {
  expect((await whatIf("long-list", "balanced", { reflection: { every: 2 } })).untested).toContain(
    "reflection",
  );
  expect((await whatIf("long-list", "balanced", { reflection: { every: 6 } })).tested).toContain(
    "reflection",
  );
});

it.each(["slow-job", "fix-the-tests", "long-list"])(
  "stops %s at a deadline where a real run does",
  async (id) => {
    const file = { deadline: { maxSeconds: 60 } };
    const { events } = await runScenario({ scenario: findScenario(id), seed: 1, ...parsePolicy(file) });
    const { verdict } = events.findLast(({ type }) => type === "guard-fired");
    expect((await whatIf(id, "balanced", file)).stop).toMatchObject({
      guard: "deadline",
      toolCall: verdict.toolCall,
    });
  },
);
