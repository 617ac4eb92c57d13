import fc from "fast-check";
import { afterAll, beforeAll, expect, it, vi } from "vitest";
import { policies } from "../agent/testing/hostile.ts";
import { Recording } from "../analysis/recording.ts";
import { replay } from "../analysis/replay.ts";
import { parsePolicy } from "../engine/policy-file.ts";
import { importFiles } from "../formats/import/testing/files.ts";
import { eventsOf } from "../run/events.ts";
import { createGuard } from "./guard.ts";
import { overlappingRuns, play } from "./testing/overlapping-runs.ts";

const price = { inputUsdPerMillion: 2, outputUsdPerMillion: 10 };
const cases = fc.sample(fc.record({ plan: overlappingRuns, policy: policies, other: policies }), {
  seed: 11,
  numRuns: 400,
});

beforeAll(() => void vi.useFakeTimers());
afterAll(() => vi.useRealTimers());

function eventsOfPlaying(plan, options) {
  const guard = createGuard({ price, ...options });
  play(guard, plan);
  return JSON.parse(guard.toFile()).runs[0].events;
}

function replayed(events, file) {
  const { policy } = parsePolicy(file);
  return replay(Recording.of(events, policy), policy);
}

const verdictsIn = (events) => eventsOf(events, "guard-fired").map(({ verdict }) => verdict);
const brief = (verdict) =>
  verdict && [verdict.action, verdict.guard, verdict.toolCall, verdict.evidence.sentence];
const first = (verdicts, ...actions) => verdicts.find(({ action }) => actions.includes(action));

/** Up to the first thing that the agent is told, the two runs are the same run. So is an exact stop. */
function courseOf(verdicts, { isEstimate }) {
  return [first(verdicts, "refuse", "warn", "stop"), !isEstimate && first(verdicts, "stop")].map(brief);
}

it("draws runs that each budget and several loop guards act on", () => {
  const guards = cases.flatMap(({ plan, policy }) => verdictsIn(eventsOfPlaying(plan, { policy })));
  expect([...new Set(guards.map(({ guard }) => guard))]).toEqual(
    expect.arrayContaining([
      "steps",
      "toolCalls",
      "tokens",
      "cost",
      "duplicate",
      "sendOnce",
      "errors",
      "stall",
    ]),
  );
});

it("replays a guarded run to the very verdicts that it got", () => {
  for (const { plan, policy } of cases) {
    const events = eventsOfPlaying(plan, { policy });
    const { verdicts, isEstimate } = replayed(events, policy);
    expect([verdicts.map(brief), isEstimate]).toEqual([verdictsIn(events).map(brief), false]);
  }
});

it("predicts from a run that was only observed, under any policy, what createGuard does", () => {
  for (const { plan, policy, other } of cases) {
    const observed = eventsOfPlaying(plan, { policy: other, mode: "observe" });
    const predicted = replayed(observed, policy);
    const live = verdictsIn(eventsOfPlaying(plan, { policy }));
    expect(courseOf(predicted.verdicts, predicted)).toEqual(courseOf(live, predicted));
  }
});

it("records in observe mode the verdicts that a replay gives", () => {
  for (const { plan, policy } of cases) {
    const events = eventsOfPlaying(plan, { policy, mode: "observe" });
    expect(verdictsIn(events).map(brief)).toEqual(replayed(events, policy).verdicts.map(brief));
  }
});

/** As another tool would write the run: with usage and costs, and nothing of reservations. */
function plainTrace(events) {
  const steps = [];
  for (const { type, text, charge, call, tool, args, status } of events) {
    if (type === "user-said") steps.push({ source: "user", message: text });
    if (type === "model-replied") {
      const { inputTokens, outputTokens } = charge.usage;
      const metrics = {
        prompt_tokens: inputTokens,
        completion_tokens: outputTokens,
        cost_usd: charge.costUsd,
      };
      steps.push({ source: "agent", message: text, metrics, tool_calls: [], observation: { results: [] } });
    }
    const { tool_calls: calls, observation } = steps.at(-1) ?? {};
    if (type === "tool-requested")
      calls.push({ tool_call_id: `c${call}`, function_name: tool, arguments: args });
    if (type === "tool-returned")
      observation.results.push({
        source_call_id: `c${call}`,
        content: text,
        extra: { is_error: status === "error" },
      });
  }
  return JSON.stringify({ schema_version: "ATIF-v1.8", session_id: "run", agent: { name: "agent" }, steps });
}

it("predicts from another tool's trace what createGuard does", async () => {
  for (const { plan: overlapping, policy } of cases) {
    // Such a trace does not say that calls overlapped, so here each ends before the next begins.
    const plan = overlapping.map((step) => ({
      ...step,
      calls: step.calls.map((call) => ({ ...call, finishing: [0] })),
    }));
    const trace = plainTrace(eventsOfPlaying(plan, { mode: "observe" }));
    const { runs } = await importFiles({ "run.json": trace }, { pieceBytes: 1e6 });
    const predicted = replayed(runs[0].events, policy);
    const live = verdictsIn(eventsOfPlaying(plan, { policy }));
    expect(courseOf(predicted.verdicts, predicted)).toEqual(courseOf(live, predicted));
  }
});

it("gives the same run where every report is made by a new guard, from the file of the last", () => {
  for (const { plan, policy } of cases.slice(0, 80)) {
    let guard = createGuard({ price, policy });
    const relay = new Proxy(
      {},
      { get: (_, member) => (guard = createGuard({ price, from: guard.toFile() }))[member] },
    );
    play(relay, plan);
    const relayed = JSON.parse(guard.toFile()).runs[0].events;
    const whole = eventsOfPlaying(plan, { policy });
    // A stopped run is saved with all that it held back, so only there can the order differ.
    const upToStop = (events) =>
      events.slice(0, events.findIndex(({ verdict }) => verdict?.action === "stop") + 1 || Infinity);
    expect(upToStop(relayed)).toEqual(upToStop(whole));
    expect(relayed.at(-1)).toEqual(whole.at(-1));
  }
});
