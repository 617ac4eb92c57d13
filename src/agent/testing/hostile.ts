/** Random policies, and models and tools that do their worst. */
import fc from "fast-check";
import { PRESET_NAMES } from "../../engine/presets.ts";
import { page, times } from "../../engine/testing/made-up-runs.ts";
import { fault, runScripted, say, scriptedModel, toolOf } from "./scripted.ts";

const from = (min, max) => fc.integer({ min, max });
const section = (settings = {}) =>
  fc.oneof({ arbitrary: fc.constant(false), weight: 1 }, { arbitrary: fc.record(settings), weight: 2 });
const check = fc.constantFrom("before", "before", "after");

const mixedPolicies = fc.record(
  {
    extends: fc.constantFrom(...PRESET_NAMES),
    completion: section({ maxRejections: from(1, 4) }),
    permissions: section(),
    sendOnce: section(),
    reconcile: section(),
    duplicate: section({ window: from(1, 9), strikes: from(1, 6), naive: fc.boolean() }),
    similar: section({ threshold: fc.constantFrom(0.3, 0.6, 1) }),
    cycle: section({ laps: from(2, 4) }),
    errors: section({ max: from(2, 8), maxPassing: from(2, 8) }),
    stall: section({ max: from(2, 12), pollPatience: from(1, 6) }),
    measure: section({ steps: from(1, 4) }),
    reflection: section({ every: from(1, 5), naive: fc.boolean() }),
    steps: section({ max: from(1, 15) }),
    toolCalls: section({ max: from(1, 30), perReply: from(1, 6) }),
    tokens: section({ max: from(2000, 60_000), check }),
    cost: section({ maxUsd: from(1, 40).map((cents) => cents / 100), check }),
    deadline: section({ maxSeconds: from(5, 400) }),
    retries: section({ max: from(1, 4) }),
    forcedAnswer: section(),
    maxOutputTokens: from(16, 2048),
    tools: fc.constantFrom(
      {},
      { search: { maxCalls: 2 } },
      { send: { approval: true } },
      { save: { exempt: true } },
    ),
  },
  { requiredKeys: ["extends"] },
);

/** A bare preset now and then, since a random mix almost never leaves a run to the fuse. */
export const policies = fc.oneof(
  { weight: 14, arbitrary: mixedPolicies },
  { weight: 1, arbitrary: fc.record({ extends: fc.constantFrom("unguarded", ...PRESET_NAMES) }) },
);

export const SECRET = "sk-planted-secret";

const calls = fc.record({
  id: fc.constantFrom("a", "b", ""),
  tool: fc.constantFrom(
    "search",
    "search",
    "search",
    "poll",
    "save",
    "send",
    "shell",
    "publish",
    "pass",
    "__proto__",
  ),
  args: fc.oneof(
    fc.record({
      query: fc.constantFrom("red fast cars", "fast red car", "cars that are red", "blue boats"),
      api_key: fc.constant(SECRET),
    }),
    fc.record({ id: from(0, 30) }),
    fc.constantFrom({}, "{not json", null, [1]),
  ),
});

const words = fc.constantFrom(
  "",
  "DONE",
  "right",
  "wrong",
  "PARTIAL: some",
  "MISSING: more",
  "MISSING: the map",
);
const manner = {
  takesMs: fc.constantFrom(10, 3000, 3000, 20_000, 1e9),
  cutShort: fc.nat(9).map((n) => n === 0),
};

const outcomes = fc.oneof(
  {
    weight: 12,
    arbitrary: fc.record({
      type: fc.constant("reply"),
      text: words,
      calls: fc.array(calls, { minLength: 1, maxLength: 5 }),
      takesMs: from(10, 9000),
    }),
  },
  {
    weight: 2,
    arbitrary: fc.tuple(words, fc.record(manner)).map(([text, how]) => ({ ...say(text), ...how })),
  },
  { weight: 1, arbitrary: words.map((text) => ({ ...say(text), usage: null })) },
  {
    weight: 2,
    arbitrary: fc.record({ isTransient: fc.nat(5).map(Boolean), mayBeBilled: fc.boolean() }).map(fault),
  },
);

export const hostileRuns = fc.record({
  policy: policies,
  script: fc.array(outcomes, { minLength: 1, maxLength: 10 }),
  toolStatuses: fc.array(fc.constantFrom("ok", "ok", "ok", "ok", "error", "passing", "lost", "hang"), {
    minLength: 1,
    maxLength: 7,
  }),
  canReconcile: fc.boolean(),
  cancelAtEvent: fc.option(from(3, 60), { freq: 2 }).map((at) => (at !== null && at % 2 ? at : null)),
});

export async function runHostile({ policy, script, toolStatuses, canReconcile, cancelAtEvent }) {
  const abort = new AbortController();
  const executed = new Set();
  let [currentCall, eventCount, attempts] = [0, 0, 0];

  const tool = (name, kind, spec = {}, handTo = "") =>
    toolOf(
      name,
      kind,
      async (args, _, { clock, signal }) => {
        executed.add(currentCall);
        const status = toolStatuses[attempts++ % toolStatuses.length];
        await clock.sleep(status === "hang" ? 1e9 : 100, signal);
        const text = times(1 + (args?.id ?? 0), (n) => page(n + 40 * (args?.id ?? 0))).join("\n");
        return {
          status: status === "hang" ? "lost" : status,
          text,
          handTo: status === "ok" ? handTo : undefined,
        };
      },
      { ...spec, reconcile: canReconcile ? () => (attempts % 2 ? "done" : null) : undefined },
    );
  const shared = [
    tool("search", "read"),
    tool("poll", "poll"),
    tool("save", "write"),
    tool("send", "send"),
    tool("shell", "auto"),
    tool("publish", "send", { allowedIn: { later: [""] } }),
  ];
  const model = scriptedModel((_, number) => script[number % script.length]);
  const agents = [
    { name: "a", instructions: "A.", tools: [...shared, tool("pass", "auto", {}, "b")] },
    {
      name: "b",
      instructions: "B.",
      tools: [...shared, tool("pass", "auto", {}, "a")],
      model: { ...model, info: { ...model.info, name: "Other" } },
    },
  ];

  const run = await runScripted({
    model,
    policy,
    signal: abort.signal,
    task: {
      agents,
      phase: () => "now",
      check: (answer) => ({ passed: answer === "right", why: "No." }),
      measure: () => ({ name: "calls", value: Math.min(executed.size, 3), better: "higher" }),
    },
    onEvent(event) {
      if (event.type === "tool-requested") currentCall = event.call;
      if ((eventCount += 1) === cancelAtEvent) abort.abort();
    },
  });
  return { ...run, executed };
}
