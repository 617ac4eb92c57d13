/** What Tune says of a good run is what the live guards do with it. */
import { generateText } from "ai";
import fc from "fast-check";
import { estimateTokenCount } from "tokenx";
import { afterAll, beforeAll, expect, it, vi } from "vitest";
import { toPolicyFile } from "../../engine/policy-file.ts";
import { PRESETS } from "../../engine/presets.ts";
import { page, times } from "../../engine/testing/made-up-runs.ts";
import { createAiSdkGuard } from "../../library/ai-sdk/index.ts";
import { createGuard } from "../../library/guard.ts";
import { mockModel, toolOf } from "../../library/testing/sdk.ts";
import { cutOf } from "./score.ts";
import { recommendFor, reobserve, samplesOf } from "./testing/samples.ts";

const TASK = "Write the quarterly report.";
const ANSWER = "Here is the report.";
/** The list price of gpt-4o, by which the importer costs its calls. */
const PRICE = { inputUsdPerMillion: 2.5, outputUsdPerMillion: 10 };

// A guard with no price warns that its cost budget is blind.
beforeAll(() => void vi.spyOn(console, "warn").mockImplementation(() => {}));
afterAll(() => vi.restoreAllMocks());

/**
 * A run in which each reply is a list of `[tool, args, result]`, and the last is the answer. Its system prompt
 * shows only in its usage, which a provider counts as `density` times the estimate.
 */
function goodRun(replies, { sentences = 1, outputTokens = 100, density = 1 } = {}) {
  const system = "Check every figure against its source before you use it. ".repeat(sentences);
  const count = (text) => Math.ceil(estimateTokenCount(text) * density);
  let inputTokens = count(system + TASK) + 150;
  const steps = [...replies, []].map((calls) => {
    const usage = { inputTokens, outputTokens };
    inputTokens += outputTokens + count(calls.map(([, , result]) => result).join(" "));
    return { calls, usage };
  });
  return { system, steps };
}

function traceOf({ steps }, isPriced) {
  return {
    schema_version: "ATIF-v1.8",
    session_id: "run",
    agent: { name: "helper", model_name: isPriced ? "gpt-4o" : "home-made" },
    extra: { success: true },
    steps: [
      { source: "user", message: TASK },
      ...steps.map(({ calls, usage }) => ({
        source: "agent",
        message: calls.length > 0 ? "" : ANSWER,
        tool_calls: calls.map(([tool, args], id) => ({
          tool_call_id: `c${id}`,
          function_name: tool,
          arguments: args,
        })),
        observation: { results: calls.map(([, , content], id) => ({ source_call_id: `c${id}`, content })) },
        metrics: { prompt_tokens: usage.inputTokens, completion_tokens: usage.outputTokens },
      })),
    ],
  };
}

const UNHARMED = { stop: null, refused: 0, cutOff: 0 };

async function playInOwnLoop({ steps }, options) {
  const guard = createGuard(options);
  const harm = { refused: 0, cutOff: 0 };
  guard.userSaid(TASK);
  for (const { calls, usage } of steps) {
    const { allowed, maxOutputTokens } = guard.beforeModel();
    if (!allowed) break;
    harm.cutOff += Number(usage.outputTokens > maxOutputTokens);
    await guard.afterModel({ text: calls.length > 0 ? "" : ANSWER, usage });
    const asked = calls.map(([tool, args]) => guard.beforeTool(tool, args));
    for (const [place, verdict] of asked.entries()) {
      if (verdict.allowed) guard.afterTool(verdict.call, { result: calls[place][2] });
      else harm.refused += 1;
    }
  }
  return { stop: guard.stop, ...harm };
}

async function playInSdk({ system, steps }, options) {
  const allCalls = steps.flatMap(({ calls }) => calls);
  let [step, ran, cutOff] = [steps[0], 0, 0];
  const model = mockModel((number) => ((step = steps[number - 1]).calls.length > 0 ? step.calls : ANSWER));
  const { doGenerate } = model;
  model.doGenerate = async (params) => {
    const reply = await doGenerate(params);
    const { inputTokens, outputTokens } = step.usage;
    cutOff += Number(outputTokens > params.maxOutputTokens);
    return {
      ...reply,
      usage: { inputTokens: { total: inputTokens }, outputTokens: { total: outputTokens } },
    };
  };
  const execute = (_, { toolCallId }) => {
    ran += 1;
    return step.calls[toolCallId.split("-").at(-1)][2];
  };
  const tools = Object.fromEntries(allCalls.map(([tool]) => [tool, toolOf(execute)]));
  const guard = createAiSdkGuard({ model, tools, ...options });
  await generateText({ ...guard.settings, system, prompt: TASK });
  return { stop: guard.stop, refused: allCalls.length - ran, cutOff };
}

/** Tunes on the runs, and plays each that is counted as not cut through both live guards. */
async function tuneAndPlay(runs, { preset = "balanced", isPriced = true, loss = 0 } = {}) {
  const samples = await samplesOf(runs.map((run) => traceOf(run, isPriced)));
  const recommendation = await recommendFor(samples, PRESETS[preset], loss);
  const { policy, score } = recommendation;
  const observed = await reobserve(samples, policy);
  const uncut = runs.filter((_, place) => !cutOf(observed[place], policy));
  expect(uncut).toHaveLength(runs.length - score.successesCut);

  const options = { policy: toPolicyFile({ preset, policy }), price: isPriced ? PRICE : undefined };
  for (const run of new Set(uncut)) {
    expect(await playInOwnLoop(run, options)).toEqual(UNHARMED);
    expect(await playInSdk(run, options)).toEqual(UNHARMED);
  }
  return recommendation;
}

const read = (id) => ["read", { id }, page(id)];
const polls = (count, tool, id) => [
  ...times(count - 1, () => [[[tool, { id }, "Nothing to show."]]]),
  [[tool, { id }, page(id)]],
];

it("leaves room for reservations, on 60 equal successes of 14,745 tokens", async () => {
  const run = goodRun([[read(1)], [read(2)]], { sentences: 380 });
  const spent = (steps) => steps.reduce((sum, { usage }) => sum + usage.inputTokens + usage.outputTokens, 0);
  run.steps[2].usage.inputTokens += 14_745 - spent(run.steps);
  const { score } = await tuneAndPlay(times(60, () => run));
  expect(score.successesCut).toBe(0);
  expect((await playInSdk(run, { policy: { tokens: { max: 20_000 } } })).stop.guard).toBe("tokens");
});

it("lets good runs poll a tool eight times, and raises no strikes", async () => {
  const run = goodRun(polls(8, "get_report", 1));
  const { policy, score } = await tuneAndPlay(times(20, () => run));
  expect(policy).toMatchObject({
    tools: { get_report: { kind: "poll" } },
    duplicate: PRESETS.balanced.duplicate,
  });
  expect(score.successesCut).toBe(0);
});

const upTo = (max, min = 1) => fc.integer({ min, max });

/** Each makes some replies, about items from `id` on. */
const stretches = fc.oneof(
  upTo(4).map((count) => (id) => times(count, (n) => [[read(id + n)]])),
  upTo(25, 2).map((count) => (id) => [times(count, (n) => [read(id + n)])]),
  fc.tuple(upTo(9, 2), fc.constantFrom("get_report", "check_export", "job_status")).map(
    ([count, tool]) =>
      (id) =>
        polls(count, tool, id),
  ),
  upTo(3, 2).map((count) => (id) => [times(count, () => [read(id)])]),
  upTo(3).map((count) => (id) => times(count, () => [[["send_ping", { id }, "Sent."]]])),
);

const goodRuns = fc
  .tuple(
    fc.array(stretches, { maxLength: 3 }),
    fc.record({
      sentences: fc.constantFrom(1, 100, 3000),
      outputTokens: fc.constantFrom(400, 1000, 5000),
      density: fc.constantFrom(1, 1.15, 1.3),
    }),
  )
  .map(([parts, sizes]) =>
    goodRun(
      parts.flatMap((make, place) => make(100 * place)),
      sizes,
    ),
  );

it("recommends a policy under which the live guards leave alone every good run that it counts as not cut", async () => {
  const settings = fc.record({
    preset: fc.constantFrom(...Object.keys(PRESETS)),
    isPriced: fc.boolean(),
    loss: fc.constantFrom(0, 0, 0.4),
  });
  await fc.assert(
    fc.asyncProperty(fc.array(goodRuns, { minLength: 1, maxLength: 5 }), settings, async (runs, given) => {
      const { score } = await tuneAndPlay(runs, given);
      expect(score.successesCut).toBeLessThanOrEqual(given.loss * runs.length);
    }),
    { seed: 11, numRuns: 40, endOnFailure: true },
  );
}, 60_000);
