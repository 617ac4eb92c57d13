import { isObject, type Json, type JsonObject } from "../../../run/json.ts";
import { amountOf, idOf, objectOf, objectsOf, stringOf, textOf, unwrapped, usageOf } from "../fields.ts";
import { recordByRecord, type Format } from "../format.ts";
import type { AgentMove, TracedCall } from "../move.ts";
import type { Trace } from "../trace.ts";
import { conversationOf } from "./shapes.ts";

export const SWE_AGENT: Format = {
  name: "SWE-agent",
  recognises(record) {
    const { trajectory, history, info } = objectOf(record);
    return Array.isArray(trajectory) && (Array.isArray(history) || isObject(info));
  },
  createReader: recordByRecord(readTrajectory),
};

function readTrajectory(record: Json, file: string): Trace {
  const { trajectory, history, info, replay_config: replayConfig } = objectOf(record);
  const config = objectOf(unwrapped(replayConfig));
  const model = stringOf(objectOf(objectOf(config.agent).model).name) ?? null;
  const id = idOf(objectOf(config.problem_statement).id) ?? null;
  const opening = conversationOf(openingOf(objectsOf(history))).toTrace(id, file);
  const steps = objectsOf(trajectory).map((step, index) => readStep(step, index, model));
  return {
    ...opening,
    moves: [...opening.moves, ...steps],
    totals: totalsOf(objectOf(objectOf(info).model_stats)),
  };
}

/** The system prompt and the task. The rest of `history` repeats the steps. */
function openingOf(history: JsonObject[]): JsonObject[] {
  const own = history.filter((message) => message.is_demo !== true);
  const firstReply = own.findIndex((message) => message.role === "assistant");
  return firstReply === -1 ? own : own.slice(0, firstReply);
}

function readStep(step: JsonObject, index: number, model: string | null): AgentMove {
  const command = textOf(step.action).trim();
  const [tool = ""] = command.split(/\s/, 1);
  const call: TracedCall = { id: `step-${index + 1}`, tool, args: { command } };
  if (step.observation !== undefined) call.result = { text: textOf(step.observation), failed: false };
  return {
    type: "agent",
    reply: { model, usage: null, costUsd: null },
    text: textOf(step.thought || step.response),
    calls: command ? [call] : [],
  };
}

/** A replayed run has zeros here, which mean unknown. */
function totalsOf(stats: JsonObject): Trace["totals"] {
  return {
    usage: amountOf(stats.tokens_sent) ? usageOf(stats.tokens_sent, stats.tokens_received) : null,
    costUsd: amountOf(stats.instance_cost) || null,
  };
}
