import { afterAll, describe, expect, it } from "vitest";
import { DEFAULT_SWITCHES } from "../agent/prompt.ts";
import { findScenario, SCENARIOS } from "../course/scenarios/catalogue.ts";
import { runScenario } from "../course/scenarios/run-scenario.ts";
import { parsePolicy } from "../engine/policy-file.ts";
import { GUARD_KEYS } from "../engine/policy.ts";
import { PRESET_NAMES, PRESETS } from "../engine/presets.ts";
import { eventsOf } from "../run/events.ts";
import { Recording } from "./recording.ts";
import { replay } from "./replay.ts";

const LIMITS = [
  ...[2, 7, 40].map((max) => ({ steps: { max } })),
  ...[3, 150].map((max) => ({ toolCalls: { max } })),
  ...[12_000, 60_000].map((max) => ({ tokens: { max } })),
  ...[0.15, 3].map((maxUsd) => ({ cost: { maxUsd } })),
];
const SETTINGS = [
  ...[30, 60].map((maxSeconds) => ({ deadline: { maxSeconds } })),
  { reflection: { every: 2 } },
  { duplicate: { strikes: 2 } },
  { duplicate: { strikes: 6 } },
  { stall: { max: 3, pollPatience: 3 } },
  { retries: { max: 1 } },
  { maxOutputTokens: 64 },
];
const switched = (preset) => GUARD_KEYS.map((name) => ({ [name]: !PRESETS[preset][name] }));

/** Many changes lead to one policy, and a run depends on nothing else. */
const runs = new Map();

async function run(scenario, file, switches = DEFAULT_SWITCHES) {
  const choice = parsePolicy(file);
  const key = JSON.stringify([scenario.id, choice.policy, switches]);
  if (!runs.has(key)) runs.set(key, (await runScenario({ scenario, seed: 1, switches, ...choice })).events);
  return runs.get(key);
}

const recordingOf = (events) => Recording.of(events, { tools: {} });
const whatIf = (recording, file) => replay(recording, parsePolicy(file).policy);

/** What a replay claims of the fresh run, and what that run did, in the same terms. */
function claimAndFact(recorded, { stop, wouldContinue }, fresh) {
  const endingOf = (events) => {
    const { reason, guard } = events.at(-1);
    const verdict = eventsOf(events, "guard-fired").find((event) => event.verdict.action === "stop")?.verdict;
    const work = events.filter(({ type, purpose }) =>
      type === "model-replied" ? purpose !== "forced-answer" : type === "tool-returned",
    );
    return {
      reason,
      guard,
      toolCall: verdict?.toolCall,
      work: work.filter(({ status }) => status !== "refused").length,
    };
  };
  const [before, after] = [recorded, fresh].map(endingOf);
  if (stop)
    return [
      [stop.reason, stop.guard, stop.toolCall],
      [after.reason, after.guard, after.toolCall],
    ];
  return wouldContinue ? [true, after.work > before.work] : [before, after];
}

/** Their runs are megabytes long. They show how budgets behave, and the other scenarios cover the other settings. */
const HUGE = ["context-snowball", "parallel-burst"];

describe.each(SCENARIOS)("a what-if on $id", (scenario) => {
  afterAll(() => runs.clear());

  /** Checks each what-if that claims to be exact against a fresh run, and gives those that do not. */
  async function estimatesAmong(before, changes) {
    const recorded = await run(scenario, before);
    const recording = recordingOf(recorded);
    const estimates = [];
    for (const change of changes) {
      const file = { ...before, ...change };
      const replayed = whatIf(recording, file);
      if (replayed.isEstimate) estimates.push(change);
      const [claim, fact] = replayed.isEstimate
        ? []
        : claimAndFact(recorded, replayed, await run(scenario, file));
      expect([file, claim]).toEqual([file, fact]);
    }
    return estimates;
  }

  const isHuge = HUGE.includes(scenario.id);

  it.each(isHuge ? ["balanced"] : PRESET_NAMES)(
    "from %s to any preset is the fresh run's ending, or an estimate",
    async (preset) => {
      const presets = (isHuge ? ["classic", "balanced"] : PRESET_NAMES).map((name) => ({ extends: name }));
      expect(await estimatesAmong({ extends: preset }, presets)).not.toContainEqual({ extends: preset });
    },
  );

  // The other presets are `balanced` with other numbers. With no step limit, a run could take 200 slow steps.
  describe.each([...(isHuge ? [] : ["unguarded"]), "classic", "balanced"])("from %s", (preset) => {
    const before = { extends: preset, ...(!PRESETS[preset].steps && { steps: { max: 20 } }) };

    it("is exact where a step, call, token or cost limit moves", async () => {
      expect(await estimatesAmong(before, LIMITS)).toEqual([]);
    });

    if (isHuge) return;
    it("is the fresh run's ending, or an estimate, after any other single change", async () => {
      const changes = [...SETTINGS, ...switched(preset).filter((change) => !("steps" in change))];
      expect((await estimatesAmong(before, changes)).length).toBeLessThan(changes.length);
    });
  });
});

it.each([
  ["lost-reply", { extends: "unguarded" }, {}],
  ["good-research", {}, { reflection: false, deadline: { maxSeconds: 60 } }],
  ["long-list", {}, { reflection: false, cost: { maxUsd: 0.11 } }],
])("marks a stop of %s that a fresh run does not get", async (id, before, after) => {
  const scenario = findScenario(id);
  expect((await run(scenario, after)).at(-1).reason).toBe("completed");
  expect(whatIf(recordingOf(await run(scenario, before)), after).stop).toMatchObject({ isEstimate: true });
});

it("marks a moved limit as an estimate where the prompt states it", async () => {
  const recorded = await run(findScenario("wanderer"), {}, { ...DEFAULT_SWITCHES, stateLimits: true });
  expect(whatIf(recordingOf(recorded), { steps: { max: 2 } }).stop).toMatchObject({
    guard: "steps",
    isEstimate: true,
  });
});
