/** ATIF 1.8. A field whose value is unknown is `undefined`, and so is left out. */
import { observedOutcomeOf } from "../../analysis/outcome-facts.ts";
import { isObject, type Json } from "../../run/json.ts";
import { endOf, successOf } from "../../run/run.ts";
import { knownTotalsOf } from "../../run/totals.ts";
import type { Charge } from "../../run/values.ts";
import { aboutRun, type JudgedRun } from "./judged-run.ts";
import { modelNameOf, partsOf, type CallPart, type ModelPart, type Part } from "./parts.ts";
import { Holdback, JSON_FILE, JSON_LINES, toStrictJson, type Writer } from "./writer.ts";

const SCHEMA_VERSION = "ATIF-v1.8";
const COMPACTION = { type: "compaction", boundary: "replace" };

/** One run is a document, and several are JSON Lines. */
export function atifWriter(mostChars: number): Writer<JudgedRun> {
  const lines = new Holdback(mostChars);
  return {
    add: (run) => lines.pass([toStrictJson(rootOf(run))]),
    end() {
      const [only, another] = lines.held;
      return only && !another
        ? { text: toStrictJson(JSON.parse(only), 2), ...JSON_FILE }
        : { text: lines.held.join(""), ...JSON_LINES };
    },
  };
}

interface Context {
  startedAt: string | null;
  /** The sub-agents that each call started. */
  started: Map<CallPart, string[]>;
}

function rootOf(judged: JudgedRun) {
  const { run, id, verdicts, isSimulated, isWithoutContent } = judged;
  const parts = partsOf(run.events);
  const { main, started } = lanesOf(parts);
  const context = { startedAt: run.startedAt, started };
  const { inputTokens, outputTokens, costUsd } = knownTotalsOf(run);
  const end = endOf(run.events);
  const notes = [
    isSimulated && "The model is simulated, and its cost is what a hosted one would charge.",
    run.source?.hasEstimatedCost && "Some costs are estimated from list prices.",
    observedOutcomeOf(run.events)?.sentence,
    isWithoutContent && "Prompts, arguments and results are replaced by stand-ins.",
  ];
  return {
    ...trajectoryOf(id, main.parts, context),
    notes: notes.filter(Boolean).join(" ") || undefined,
    final_metrics: {
      total_prompt_tokens: inputTokens ?? undefined,
      total_completion_tokens: outputTokens ?? undefined,
      total_cost_usd: costUsd ?? undefined,
    },
    subagent_trajectories: subAgentsOf(id, main, context),
    extra: {
      success: successOf(run) ?? undefined,
      scores: run.source?.scores,
      stop_reason: end?.reason,
      verdicts,
      loopscope: aboutRun(judged, parts.length),
    },
  };
}

interface Lane {
  id: string;
  parts: Part[];
  subAgents: Lane[];
  lastCall?: CallPart;
}

function subAgentsOf(id: string, { subAgents }: Lane, context: Context): object[] | undefined {
  return unlessEmpty(
    subAgents.map((lane) => ({
      trajectory_id: lane.id,
      ...trajectoryOf(id, lane.parts, context),
      subagent_trajectories: subAgentsOf(id, lane, context),
    })),
  );
}

function lanesOf(parts: Part[]) {
  const main: Lane = { id: "", parts: [], subAgents: [] };
  const lanes = new Map<string | undefined, Lane>([[undefined, main]]);
  const started: Context["started"] = new Map();
  for (const part of parts) {
    let lane = lanes.get(part.lane);
    if (!lane) {
      const { subAgents, lastCall } = lanes.get(part.parentLane) ?? main;
      lane = { id: `sub-agent-${lanes.size}`, parts: [], subAgents: [] };
      lanes.set(part.lane, lane);
      subAgents.push(lane);
      if (lastCall) started.set(lastCall, [...(started.get(lastCall) ?? []), lane.id]);
    }
    lane.parts.push(part);
    if (part.type === "call") lane.lastCall = part;
  }
  return { main, started };
}

function trajectoryOf(id: string, parts: Part[], context: Context) {
  const [first] = parts;
  const leg = first?.type === "message" && first.event.type === "leg-started" ? first.event : undefined;
  const steps = parts
    .filter((part) => part.type !== "call" || !part.isAsked)
    .map((part, place) => ({
      step_id: place + 1,
      timestamp: timestampOf(part, context),
      ...stepOf(part, context),
    }));
  return {
    schema_version: SCHEMA_VERSION,
    session_id: id,
    agent: {
      name: first?.agent ?? "agent",
      version: "unknown",
      model_name: modelNameOf(leg?.model),
      tool_definitions: unlessEmpty(
        leg?.tools.map(({ name, description, parameters }) => ({
          type: "function",
          function: { name, description, parameters },
        })),
      ),
    },
    steps: unlessEmpty(steps) ?? [{ step_id: 1, source: "system", message: "" }],
  };
}

function timestampOf({ startMs }: Part, { startedAt }: Context): string | undefined {
  return startedAt === null ? undefined : (new Date(Date.parse(startedAt) + startMs).toJSON() ?? undefined);
}

function stepOf(part: Part, context: Context) {
  switch (part.type) {
    case "message":
      return {
        source: part.role,
        message: part.text,
        extra: {
          agent: part.agent,
          context_management: part.event.type === "compacted" ? COMPACTION : undefined,
          loopscope: part.outline,
        },
      };
    case "call":
      return { source: "agent", message: "", llm_call_count: 0, ...callsOf([part], context) };
    case "model":
      return modelStep(part, context);
  }
}

function modelStep({ agent, model, outcome, calls, outline }: ModelPart, context: Context) {
  const isReply = outcome.type === "model-replied";
  return {
    source: "agent",
    model_name: modelNameOf(model),
    message: isReply ? outcome.text : "",
    // A rejected request reached no model.
    llm_call_count: outcome.charge ? 1 : 0,
    ...callsOf(calls, context),
    metrics: outcome.charge ? metricsOf(outcome.charge) : undefined,
    extra: {
      agent,
      purpose: outcome.purpose,
      error: isReply ? undefined : outcome.message,
      loopscope: outline,
    },
  };
}

function metricsOf({ usage, costUsd }: Charge) {
  if (!usage && costUsd === null) return undefined;
  const { cacheWriteTokens, cacheWrite1hTokens, reasoningTokens } = usage ?? {};
  const extra = {
    cache_creation_input_tokens: cacheWriteTokens,
    cache_creation: cacheWrite1hTokens ? { ephemeral_1h_input_tokens: cacheWrite1hTokens } : undefined,
    reasoning_tokens: reasoningTokens,
  };
  return {
    prompt_tokens: usage?.inputTokens,
    completion_tokens: usage?.outputTokens,
    cached_tokens: usage?.cacheReadTokens,
    cost_usd: costUsd ?? undefined,
    extra: Object.values(extra).some(Boolean) ? extra : undefined,
  };
}

function callsOf(calls: CallPart[], { started }: Context) {
  const results = calls.flatMap((call) =>
    call.result
      ? {
          source_call_id: call.id,
          content: call.result.text ?? undefined,
          subagent_trajectory_ref: started.get(call)?.map((id) => ({ trajectory_id: id })),
          extra: { is_error: errorFlagOf(call.result), status: call.result.status },
        }
      : [],
  );
  return {
    tool_calls: unlessEmpty(
      calls.map(({ id, request, outline }) => ({
        tool_call_id: id,
        function_name: request.tool,
        arguments: argumentsOf(request.args),
        extra: { loopscope: outline },
      })),
    ),
    observation: results.length > 0 ? { results } : undefined,
  };
}

/** `false` would tell a reader that the call is known to have succeeded, so it is written only then. */
function errorFlagOf({ status, isDeclaredOk }: NonNullable<CallPart["result"]>): boolean | undefined {
  if (status !== "ok") return true;
  return isDeclaredOk ? false : undefined;
}

/** ATIF needs an object, and an empty one would make all unrecorded arguments equal. */
function argumentsOf(args: Json): Json {
  return isObject(args) ? args : { value: args ?? "[omitted]" };
}

function unlessEmpty<Item>(items: Item[] | undefined): Item[] | undefined {
  return items?.length ? items : undefined;
}
