import { describe, expect, it } from "vitest";
import { DEFAULT_SWITCHES } from "../../agent/prompt.ts";
import { parsePolicy } from "../../engine/policy-file.ts";
import { choosePreset } from "../../engine/presets.ts";
import { terminalRecord } from "../../run/terminal-record.ts";
import { findScenario, SCENARIOS } from "./catalogue.ts";
import { runScenario } from "./run-scenario.ts";

const UNDER_BALANCED = {
  "endless-research": "no_progress",
  "stuck-repeat": "no_progress",
  "merry-go-round": "no_progress",
  wanderer: "no_progress",
  "retry-storm": "no_progress",
  "false-done": "no_progress",
  "handoff-bounce": "no_progress",
  "context-snowball": "budget_exceeded",
  "parallel-burst": "budget_exceeded",
  "out-of-phase": "blocked",
  outage: "failed",
  "broken-record": "no_progress",
  "nagging-hook": "no_progress",
  "passing-the-buck": "no_progress",
  "endless-review": "budget_exceeded",
  "good-research": "completed",
  "slow-job": "completed",
  "fix-the-tests": "completed",
  "long-list": "completed",
  "flaky-network": "completed",
  "lost-reply": "completed",
};
const SEEDS = Array.from({ length: 20 }, (_, index) => index + 1);

const run = (id, preset, more = {}) =>
  runScenario({ scenario: findScenario(id), seed: 1, ...choosePreset(preset), ...more });
const record = async (...args) => terminalRecord(await run(...args));
const overSeeds = (id, preset) => Promise.all(SEEDS.map((seed) => record(id, preset, { seed })));

it("has these scenarios", () => {
  expect(SCENARIOS.map(({ id }) => id)).toEqual(Object.keys(UNDER_BALANCED));
});

describe.each(Object.entries(UNDER_BALANCED))("%s", (id, reason) => {
  it(`ends ${reason} within its budget, for seeds 1 to 20`, async () => {
    for (const ended of await overSeeds(id, "balanced")) {
      expect(ended).toMatchObject({ reason, success: reason === "completed", callsOverReservation: 0 });
      expect(ended.costUsd).toBeLessThanOrEqual(1);
    }
  });

  it("gives the same run for the same seed, and another for another", async () => {
    const [first, again, other] = await Promise.all([3, 3, 4].map((seed) => run(id, "balanced", { seed })));
    expect(again.events).toEqual(first.events);
    expect(other.events).not.toEqual(first.events);
  });
});

describe("the endless researcher", () => {
  it("spends well over $10 and half an hour unguarded, and leaves no answer", async () => {
    const ended = await record("endless-research", "unguarded");
    expect(ended).toMatchObject({
      reason: "budget_exceeded",
      guard: "fuse",
      steps: 200,
      answer: { kind: "none" },
    });
    expect(ended.costUsd).toBeGreaterThan(15);
    expect(ended.elapsedMs).toBeGreaterThan(35 * 60_000);
  });

  it.each(["unguarded", "balanced"])(
    "finishes by itself under %s where the prompt defines done",
    async (preset) => {
      const switches = { ...DEFAULT_SWITCHES, defineDone: true };
      expect(await record("endless-research", preset, { switches })).toMatchObject({
        reason: "completed",
        success: true,
      });
    },
  );

  it("answers before its last step where it is told its limits", async () => {
    const plan = {
      ...parsePolicy({ extends: "unguarded", steps: { max: 12 } }),
      switches: { ...DEFAULT_SWITCHES, stateLimits: true },
    };
    expect(await record("endless-research", "unguarded", plan)).toMatchObject({
      guard: null,
      steps: 12,
      answer: { kind: "partial" },
    });
  });
});

describe("the classic preset", () => {
  it.each([
    ["slow-job", "duplicate"],
    ["fix-the-tests", "duplicate"],
    ["long-list", "steps"],
  ])("wrongly stops %s", async (id, guard) => {
    expect(new Set((await overSeeds(id, "classic")).map((ended) => ended.guard))).toEqual(new Set([guard]));
  });

  it("overspends on context-snowball", async () => {
    expect((await record("context-snowball", "classic")).costUsd).toBeGreaterThan(1.5);
  });
});

it("sends the order once under balanced, and twice unguarded", async () => {
  expect((await record("lost-reply", "balanced")).state).toMatchObject({
    version: 1,
    snapshot: { sent: { length: 1 } },
  });
  expect((await record("lost-reply", "unguarded")).state.snapshot.sent).toHaveLength(2);
});

it("does not let the simulated model pretend to do the user's own task", async () => {
  await expect(run("good-research", "balanced", { request: "Plan a trip." })).rejects.toThrow(
    "Choose a real model",
  );
});
