/** What one run of a variant is. */
import type { Tool } from "../../agent/ports.ts";
import { paragraphs } from "../../agent/prompt.ts";
import { withChange } from "../../analysis/loops/limits.ts";
import { Timeline } from "../../analysis/timeline.ts";
import { parsePolicy, parseWholePolicy } from "../../engine/policy-file.ts";
import { PRESETS, type PolicyChoice } from "../../engine/presets.ts";
import { ruleFor } from "../../engine/tool-rules.ts";
import { eventsOf, type RunEvent } from "../../run/events.ts";
import { InputError } from "../../run/input-error.ts";
import { Pairing } from "../../run/pairing.ts";
import { findScenario } from "../scenarios/catalogue.ts";
import { compileScenario } from "../scenarios/own/compile.ts";
import type { Plan } from "../scenarios/run-scenario.ts";
import type { Scenario } from "../scenarios/scenario.ts";
import { startingSwitches, taskOf } from "../scenarios/task.ts";
import type { Experiment, Start, Variant } from "./experiment.ts";

/** Enough for a loop to show itself. */
export const STEPS_AFTER_START = 12;

type Design = Pick<Experiment, "start" | "policy">;

export function scenarioOf({ scenario }: Start): Scenario {
  return typeof scenario === "string" ? findScenario(scenario) : compileScenario(scenario);
}

/** All of a plan but its model and seed, with the most steps that it can take after its start. */
export function planOf(design: Design, variant: Variant): Omit<Plan, "seed"> & { steps: number } {
  const { request, from } = design.start;
  const scenario = scenarioOf(design.start);
  const {
    addPrompt,
    toolResult,
    instructions = design.start.instructions,
    switches = design.start.switches ?? startingSwitches(scenario),
  } = variant;
  const { agents } = taskOf({ scenario, request, instructions, switches });
  const tools = agents.flatMap((agent) => agent.tools.map(({ spec }) => spec.name));
  if (toolResult && !tools.includes(toolResult.tool) && !scenario.problem)
    throw new InputError(
      `There is no tool named "${toolResult.tool}". The tools are: ${tools.join(", ") || "none"}.`,
    );
  return {
    scenario: toolResult ? withResult(scenario, toolResult, from?.events ?? []) : scenario,
    request,
    switches,
    instructions: addPrompt ? paragraphs(agents[0].instructions, addPrompt) : instructions,
    parentage: from && {
      parentRunId: from.runId,
      events: withLastResult(from.events, toolResult),
      continues: { how: "fork" },
    },
    ...limitsOf(design, variant, scenario),
  };
}

/** A policy with no step limit gets the baseline's, and a real tool that may change things is held to one call a step. */
function limitsOf(
  { start, policy: ofBaseline }: Design,
  variant: Variant,
  { realTools = [] }: Scenario,
): PolicyChoice & { steps: number } {
  const baseline = parsePolicy(ofBaseline ?? { extends: "unguarded" });
  const { preset, policy: whole } = variant.policy ? parsePolicy(variant.policy) : baseline;
  const { policy } = parseWholePolicy({ preset, policy: withChange(whole, variant.limits ?? {}) });
  const history = start.from?.events ?? [];
  const before = new Timeline(PRESETS.unguarded).catchUp(history).meter.steps;
  const limit = policy.steps || baseline.policy.steps || { max: before + STEPS_AFTER_START };
  const steps = Math.max(0, limit.max - before);
  const rules = realTools
    .filter(({ isReadOnly }) => !isReadOnly)
    .map(({ name }) => {
      const made = eventsOf(history, "tool-requested").filter(({ tool }) => tool === name).length;
      const { maxCalls = Infinity, ...rule } = ruleFor(policy, name) ?? {};
      return [name, { ...rule, maxCalls: Math.min(maxCalls, made + steps) }] as const;
    });
  return {
    preset,
    steps,
    policy: { ...policy, steps: limit, tools: { ...policy.tools, ...Object.fromEntries(rules) } },
  };
}

/** A sentence for each real tool that may change things, with the most calls that it can get. */
export function effectsOf(design: Design & Pick<Experiment, "variants" | "runsEach">): string[] {
  const most = design.runsEach * design.variants.reduce((sum, one) => sum + planOf(design, one).steps, 0);
  return (scenarioOf(design.start).realTools ?? [])
    .filter(({ isReadOnly }) => !isReadOnly)
    .map(
      ({ name, origin }) =>
        `It may call ${name} at ${origin} up to ${most} times, and that tool can change things.`,
    );
}

type ToolResult = NonNullable<Variant["toolResult"]>;

function withLastResult(events: RunEvent[], replaced: ToolResult | undefined): RunEvent[] {
  const [request, result] = events.slice(-2);
  const isOfTool = request?.type === "tool-requested" && request.tool === replaced?.tool;
  return isOfTool && replaced && result?.type === "tool-returned"
    ? events.with(-1, { ...result, text: replaced.text, status: replaced.status ?? result.status })
    : events;
}

export function lastResultOf(tool: string, history: RunEvent[]) {
  return Pairing.of(history).calls.findLast(({ request }) => request.tool === tool)?.result;
}

/** A real tool is not called, and so takes the status of its last call in the history. */
function withResult(scenario: Scenario, { tool: name, ...given }: ToolResult, history: RunEvent[]): Scenario {
  const usual = lastResultOf(name, history)?.status === "error" ? "error" : "ok";
  const replaced = (tool: Tool): Tool => ({
    ...tool,
    async run(args, context) {
      const { basis, ...outcome } = tool.isReal ? { basis: "unknown" } : await tool.run(args, context);
      const known = "status" in outcome && basis !== "unknown" ? outcome : ({ status: usual } as const);
      return { ...known, text: given.text, status: given.status ?? known.status };
    },
  });
  return {
    ...scenario,
    createWorld(access) {
      const world = scenario.createWorld(access);
      for (const agent of world.agents)
        agent.tools = agent.tools.map((tool) => (tool.spec.name === name ? replaced(tool) : tool));
      return world;
    },
  };
}
