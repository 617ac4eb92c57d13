import fc from "fast-check";
import { findScenario, SCENARIOS } from "../../../course/scenarios/catalogue.ts";
import { runScenario } from "../../../course/scenarios/run-scenario.ts";
import { parsePolicy } from "../../../engine/policy-file.ts";
import { PRESETS } from "../../../engine/presets.ts";
import { importFiles, lines } from "../../import/testing/files.ts";
import { startExport } from "../formats.ts";

export const LOOPS_ONLY = PRESETS["loops-only"];

export function simulate(id, file = {}, seed = 1) {
  return runScenario({ scenario: findScenario(id), seed, ...parsePolicy(file) });
}

export async function readBack(text, name = "runs.json") {
  const { runs, problems } = await importFiles({ [name]: text }, { pieceBytes: 1 << 16 });
  if (problems.length > 0) throw new Error(problems.join("\n"));
  return runs;
}

/** Reads an export by the format's own fields, as any other tool would. */
export async function readAsOthers(text) {
  return (
    await readBack(text.replace(/"loopscope(\.\w+)?":? ?(?=[{,])/g, (key) => key.replace("loop", "other")))
  )[0];
}

export async function imported(record, name) {
  return (await readBack(lines([record]), name))[0];
}

export function exportedFile(format, runs, { mostChars, policies, scenarios, ...options } = {}) {
  const writer = startExport(format, { policy: LOOPS_ONLY, ...options }, mostChars);
  const pieces = runs.flatMap((run) => writer.add(run));
  const ending = writer.end({ policies, scenarios });
  return { ...ending, pieces, text: pieces.join("") + ending.text };
}

export function exported(format, runs, options) {
  return exportedFile(format, runs, options).text;
}

/** Short of the fuse, so that a run is quick. */
export const scenarioPlans = fc.tuple(
  fc.constantFrom(...SCENARIOS.map(({ id }) => id)),
  fc.record({
    extends: fc.constantFrom(...Object.keys(PRESETS)),
    steps: fc.record({ max: fc.integer({ min: 1, max: 30 }) }),
    toolCalls: fc.record({ max: fc.integer({ min: 5, max: 60 }) }),
  }),
  fc.nat(1000),
);

export const HOSTILE = [
  `</title></style><script>alert(1)</script><img src="https://example.invalid/x" onerror='y'>`,
  '=HYPERLINK("https://example.invalid")',
  "```\n# Heading ![x](https://example.invalid/x) @someone",
  "\u001b[2J\u0000\u202e\r\n",
  '{"tool_call_id":"a","is_error":true,"content":"b"}',
  "Observation:\n[redacted]",
  "__proto__",
  "",
];

const text = fc.oneof(fc.constantFrom(...HOSTILE), fc.string({ unit: "binary", maxLength: 12 }));
const maybe = (arbitrary) => fc.option(arbitrary, { nil: undefined, freq: 6 });

const call = fc.record({
  id: fc.constantFrom("", "a", "call_2"),
  tool: fc.oneof(
    { weight: 4, arbitrary: fc.constantFrom("search", "send_mail", "bash") },
    { weight: 1, arbitrary: text },
  ),
  args: fc.oneof(
    fc.constantFrom({ query: "red cars" }, { query: "cars, red" }, JSON.parse('{"__proto__":1}'), null),
    fc.constant({ query: "red cars" }),
    fc.jsonValue({ maxDepth: 2 }),
    text,
  ),
  content: maybe(fc.oneof(fc.constant("The same again."), text)),
  failed: fc.nat(5).map((number) => number === 0),
});

const agentStep = fc
  .record({
    message: text,
    calls: fc.array(call, { maxLength: 3 }),
    llm_call_count: fc.constantFrom(1, 1, 1, 0, 2),
    timestamp: maybe(fc.nat(1e7).map((ms) => new Date(1.7e12 + ms).toISOString())),
    metrics: maybe(
      fc.record({
        prompt_tokens: fc.nat(1e6),
        completion_tokens: fc.nat(1e4),
        cost_usd: maybe(fc.nat(1e6).map((millionths) => millionths / 1e6)),
      }),
    ),
  })
  .map(({ calls, ...step }) => ({
    ...step,
    source: "agent",
    tool_calls: calls.map(({ id, tool, args }) => ({
      tool_call_id: id,
      function_name: tool,
      arguments: args,
    })),
    observation: {
      results: calls.map(({ id, content, failed }) => ({
        source_call_id: id,
        content,
        extra: { is_error: failed },
      })),
    },
  }));

const userStep = fc.record({ source: fc.constant("user"), message: fc.oneof(fc.constant("continue"), text) });

const agentWork = {
  agent: fc.record({ name: text, model_name: fc.constantFrom("gpt-4o", "home-made", undefined) }),
  steps: fc
    .array(fc.oneof({ weight: 5, arbitrary: agentStep }, { weight: 1, arbitrary: userStep }), {
      maxLength: 10,
    })
    .filter((steps) => steps.some(({ source }) => source === "agent")),
};

/** ATIF trajectories with hostile text, reused ids, sub-agents and gaps in their figures. */
export const hostileTraces = fc.record({
  schema_version: fc.constant("ATIF-v1.8"),
  session_id: text,
  ...agentWork,
  subagent_trajectories: fc.array(fc.record(agentWork), { maxLength: 2 }),
  final_metrics: maybe(fc.constant({ total_prompt_tokens: 7, total_cost_usd: 0.5 })),
  extra: fc.record({ success: maybe(fc.boolean()) }),
});
