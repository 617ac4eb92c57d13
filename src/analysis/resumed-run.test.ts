import { expect, it } from "vitest";
import { findScenario } from "../course/scenarios/catalogue.ts";
import { resumeOf } from "../course/scenarios/parentage.ts";
import { runScenario } from "../course/scenarios/run-scenario.ts";
import { parsePolicy } from "../engine/policy-file.ts";
import { takeoverOf } from "../run/run.ts";
import { isIdle } from "./entries.ts";
import { replay } from "./replay.ts";
import { Timeline } from "./timeline.ts";
import { usedOf } from "./used.ts";

async function resumed(id, file, childFile = file) {
  const plan = { scenario: findScenario(id), seed: 1 };
  const parent = await runScenario({ ...plan, ...parsePolicy(file) });
  const choice = parsePolicy(childFile);
  const parentage = resumeOf(parent, { message: "Look in the archive too." }, choice.policy);
  const run = await runScenario({ ...plan, ...choice, parentage });
  const timeline = new Timeline(choice.policy).catchUp(run.events);
  const ownCalls = timeline.calls.filter(({ index }) => index >= parentage.events.length);
  return { run, timeline, ownCalls, policy: choice.policy };
}

it("knows a repeat of its parent's call, and lets it run, since the person may have changed something", async () => {
  const [first] = (await resumed("stuck-repeat", {})).ownCalls;
  expect(first).toMatchObject({ echo: { of: 1 }, result: { status: "ok" }, seen: { novelty: 0 } });
  expect(isIdle(first)).toBe(true);
});

it("is replayed from where it was resumed, or else whole", async () => {
  const { run, timeline } = await resumed("long-list", { steps: { max: 10 } });
  const { recording } = timeline;
  const { policy } = parsePolicy({ steps: { max: 9 } });
  expect(replay(recording, policy, { from: takeoverOf(run) }).stop).toBeNull();
  expect(replay(recording, policy).stop).toMatchObject({ guard: "steps", toolCall: 9 });
});

it("shows its own steps and time against their limits, and all the money", async () => {
  const { run, timeline, ownCalls, policy } = await resumed("long-list", { steps: { max: 10 } });
  const used = usedOf(run, timeline, policy);
  expect(used.steps).toBe(ownCalls.length + 1);
  expect(used.elapsedMs).toBeLessThan(timeline.totals.elapsedMs / 2);
  expect(used.costUsd).toBe(timeline.totals.costUsd);
});

it("has not overspent a budget that starts afresh each turn", async () => {
  const { run, timeline, policy } = await resumed("context-snowball", {
    cost: { maxUsd: 0.5, per: "turn" },
    tokens: { max: 200_000, per: "turn" },
  });
  const { costUsd, tokens, slices } = usedOf(run, timeline, policy);
  expect(costUsd).toBeLessThan(Math.min(0.5, timeline.totals.costUsd));
  expect(tokens).toBeLessThan(timeline.totals.inputTokens);
  expect(slices.reduce((sum, { usd }) => sum + usd, 0)).toBeCloseTo(costUsd);
});
