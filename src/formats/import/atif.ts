import { InputError } from "../../run/input-error.ts";
import { isObject, type Json, type JsonObject } from "../../run/json.ts";
import type { Charge } from "../../run/values.ts";
import { declaredToolsOf } from "./declared-tools.ts";
import {
  amountOf,
  declaredOkOf,
  hasErrorFlag,
  idOf,
  objectOf,
  objectsOf,
  stringOf,
  textOf,
  timeOf,
  unwrapped,
  usageOf,
} from "./fields.ts";
import { FIT, recordByRecord, type Format } from "./format.ts";
import { UNNAMED_TOOL, type AgentMove, type Move, type TracedCall } from "./move.ts";
import { originalOf } from "./original.ts";
import { scoresOf } from "./scores.ts";
import type { FoundPart } from "./spans/span.ts";
import type { Trace } from "./trace.ts";
import { unreadOf, type Unread } from "./unread.ts";

export const atif: Format = {
  name: "ATIF",
  recognises: (record) => isObject(record) && Boolean(stringOf(record.schema_version)?.startsWith("ATIF-")),
  fit: () => FIT.named,
  createReader: recordByRecord(readTrajectory),
};

function readTrajectory(record: Json, file: string): Trace {
  const root = objectOf(record);
  if (!stringOf(root.schema_version)?.startsWith("ATIF-v1.")) {
    throw new InputError(`This is ${stringOf(root.schema_version)}, and Loopscope reads ATIF version 1.`);
  }
  if (!Array.isArray(root.steps)) throw new InputError("This ATIF trajectory has no list of steps.");

  const { success, loopscope, ...others } = objectOf(root.extra);
  const original = loopscope ? originalOf(loopscope, partsOf(root)) : undefined;
  const final = objectOf(root.final_metrics);
  const id = idOf(root.session_id) ?? idOf(root.trajectory_id) ?? null;
  return {
    id,
    file,
    unread: unreadSteps(root),
    success: typeof success === "boolean" ? success : null,
    scores: scoresOf(
      [others, objectOf(others.scores), objectOf(objectOf(root.final_metrics).extra)].flatMap(Object.entries),
    ),
    system: textOf(
      objectsOf(root.steps).find((step) => step.source === "system" && !isCompaction(step))?.message,
    ),
    tools: trajectoriesOf(root).flatMap(({ agent }) => declaredToolsOf(objectOf(agent).tool_definitions)),
    moves: movesOf(root, undefined, 0),
    totals: {
      usage: usageOf(final.total_prompt_tokens, final.total_completion_tokens),
      costUsd: amountOf(final.total_cost_usd) ?? null,
    },
    ...(original && { original }),
  };
}

const SOURCES = new Set<Json | undefined>(["system", "user", "agent"]);

function unreadSteps(root: JsonObject): Unread[] {
  const steps = trajectoriesOf(root).flatMap((one) => objectsOf(one.steps));
  return steps.filter(({ source }) => !SOURCES.has(source)).map((step) => unreadOf("step", step));
}

function trajectoriesOf(root: JsonObject): JsonObject[] {
  return [root, ...objectsOf(root.subagent_trajectories).flatMap(trajectoriesOf)];
}

function partsOf(root: JsonObject): FoundPart[] {
  const steps = trajectoriesOf(root).flatMap((one) => objectsOf(one.steps));
  return steps.flatMap((step) => {
    const outlines = objectsOf(step.tool_calls).map(({ extra }) => objectOf(extra).loopscope);
    const calls = callsOf(step, objectsOf(objectOf(step.observation).results)).map(
      ({ tool, args, result }, place) => ({
        outline: outlines[place],
        tool,
        args,
        text: result?.text ?? null,
      }),
    );
    const own = {
      outline: objectOf(step.extra).loopscope,
      text: textOf(step.message),
      charge: chargeOf(step),
    };
    return step.llm_call_count === 0 && !own.outline ? calls : [own, ...calls];
  });
}

function chargeOf(step: JsonObject): Charge {
  const metrics = objectOf(step.metrics);
  const extra = objectOf(metrics.extra);
  return {
    usage: usageOf(
      metrics.prompt_tokens,
      metrics.completion_tokens,
      metrics.cached_tokens,
      extra.cache_creation_input_tokens,
      objectOf(extra.cache_creation).ephemeral_1h_input_tokens,
    ),
    costUsd: amountOf(metrics.cost_usd) ?? null,
  };
}

/**
 * A sub-agent's moves come where a result refers to it, or else at the end. `outer` holds the unread trajectories
 * that are embedded further up, since a file may list all of them at its root.
 */
function movesOf(
  trajectory: JsonObject,
  lane: string | undefined,
  depth: number,
  outer: Map<string, JsonObject>[] = [],
): Move[] {
  const agent = objectOf(trajectory.agent);
  const embedded = new Map(
    objectsOf(trajectory.subagent_trajectories).map((inner, place) => [
      idOf(inner.trajectory_id) ?? `#${place}`,
      inner,
    ]),
  );
  const unread = embedded.size > 0 ? [embedded, ...outer] : outer;
  function subAgentMoves(id = ""): Move[] {
    const holder = unread.find((one) => one.has(id));
    const inner = holder?.get(id);
    holder?.delete(id);
    return inner ? movesOf(inner, lane ? `${lane}/${id}` : id, depth + 1, unread) : [];
  }

  const steps = objectsOf(trajectory.steps).filter((step) => step.is_copied_context !== true);
  const moves = withGreetingUncounted(steps).flatMap((step) => {
    const placed = {
      agent: stringOf(agent.name),
      lane,
      ...(depth > 1 && { depth }),
      timeMs: timeOf(step.timestamp),
    };
    const results = objectsOf(objectOf(step.observation).results);
    const references = results.flatMap((result) => objectsOf(result.subagent_trajectory_ref));
    const own = ownMoves(step, results, stringOf(step.model_name) ?? stringOf(agent.model_name) ?? null);
    return [
      ...(isCompaction(step) ? [{ type: "compaction" as const, ...placed }] : []),
      ...own.map((move) => Object.assign(move, placed)),
      ...references.flatMap((one) => subAgentMoves(idOf(one.trajectory_id))),
    ];
  });
  return moves.concat([...embedded.keys()].flatMap((id) => subAgentMoves(id)));
}

/** A step that only adds to the context, with a boundary of "append", loses nothing. */
function isCompaction(step: JsonObject): boolean {
  const { type, boundary } = objectOf(objectOf(step.extra).context_management ?? step.context_management);
  return boundary
    ? boundary === "replace" || boundary === "truncate"
    : type === "compaction" || type === "pruning";
}

/**
 * An agent message with no metrics that comes before the first user message is a scripted greeting, and not a model
 * call.
 */
function withGreetingUncounted(steps: JsonObject[]): JsonObject[] {
  const place = steps.findIndex(({ source }) => source !== "system");
  const first = steps[place];
  const isGreeting =
    first?.source === "agent" && !first.metrics && !first.tool_calls && steps[place + 1]?.source === "user";
  return isGreeting && steps.some(({ metrics }) => metrics)
    ? steps.with(place, { llm_call_count: 0, ...first })
    : steps;
}

/** No step merges more model calls than this, so a larger count is damage. */
const MOST_MERGED_CALLS = 1000;

function ownMoves(step: JsonObject, results: JsonObject[], model: string | null): Move[] {
  const text = textOf(step.message);
  if (step.source === "user") return [{ type: "user", text, injected: isCompaction(step) }];
  if (step.source !== "agent") return [];

  const { usage, costUsd } = chargeOf(step);
  const modelCalls = Math.min(amountOf(step.llm_call_count) ?? 1, MOST_MERGED_CALLS);
  // The step's figures cover all the calls that it merges.
  const merged: AgentMove = {
    type: "agent",
    reply: {
      model,
      usage: usage && { inputTokens: 0, outputTokens: 0 },
      costUsd: costUsd === null ? null : 0,
    },
    text: "",
    calls: [],
  };
  const reply = modelCalls > 0 ? { model, usage, costUsd } : null;
  return [
    ...Array.from({ length: modelCalls - 1 }, () => merged),
    { type: "agent", reply, text, calls: callsOf(step, results) },
  ];
}

function outcomeOf(extra: JsonObject): { failed: boolean; isDeclaredOk?: true } {
  return {
    failed: hasErrorFlag(extra) || extra.status === "error",
    ...(extra.status === "success" ? { isDeclaredOk: true } : declaredOkOf(extra)),
  };
}

function callsOf(step: JsonObject, results: JsonObject[]): TracedCall[] {
  const byId = new Map<string | undefined, JsonObject[]>();
  for (const result of results.toReversed()) {
    const id = idOf(result.source_call_id);
    (byId.get(id) ?? byId.set(id, []).get(id))?.push(result);
  }
  return objectsOf(step.tool_calls).map((call) => {
    const id = idOf(call.tool_call_id) ?? "";
    // Results that name no call answer the calls in order.
    const result = byId.get(id)?.pop() ?? byId.get(undefined)?.pop();
    return {
      id,
      tool: stringOf(call.function_name) ?? UNNAMED_TOOL,
      args: unwrapped(call.arguments) ?? null,
      result: result && {
        text: (result.content ?? null) === null ? null : textOf(result.content),
        ...outcomeOf(objectOf(result.extra)),
      },
    };
  });
}
