/** A run's parts in the OpenTelemetry GenAI conventions. */
import { asText } from "../../run/json.ts";
import type { ModelInfo } from "../../run/values.ts";
import { integer, type Attributes } from "./otlp-values.ts";
import { modelNameOf, type CallPart, type MessagePart, type ModelPart } from "./parts.ts";

const KIND = { internal: 1, client: 3 };
const ERROR = 2;

export interface Work {
  name: string;
  kind: number;
  attributes: Attributes;
  status?: { code: number; message?: string };
}

/** A run does not record who served its model. */
function providerOf(model: ModelInfo | undefined): string {
  return model?.simulated ? "loopscope.simulated" : "unknown";
}

export function agentWork(agent: string, model: ModelInfo | undefined, more: Attributes = {}): Work {
  return {
    name: `invoke_agent ${agent}`,
    kind: KIND.internal,
    attributes: {
      "gen_ai.operation.name": "invoke_agent",
      "gen_ai.provider.name": providerOf(model),
      "gen_ai.agent.name": agent,
      ...more,
    },
  };
}

/** `fresh` is what has come since the last call. Whole prompts would grow with the square of a run's length. */
export function modelWork(part: ModelPart, fresh: (MessagePart | CallPart)[]): Work {
  const { agent, model, instruction, outcome, outline } = part;
  const { usage, costUsd } = outcome.charge ?? { usage: null, costUsd: 0 };
  const name = modelNameOf(model);
  const input = [...fresh.flatMap(inputMessages), ...textMessages("system", instruction)];
  const hasFailed = outcome.type === "model-failed";
  return {
    name: name ? `chat ${name}` : "chat",
    kind: KIND.client,
    attributes: {
      "gen_ai.operation.name": "chat",
      "gen_ai.provider.name": providerOf(model),
      "gen_ai.agent.name": agent,
      "gen_ai.request.model": name,
      "gen_ai.usage.input_tokens": integer(usage?.inputTokens),
      "gen_ai.usage.output_tokens": integer(usage?.outputTokens),
      "gen_ai.usage.cache_read.input_tokens": integer(usage?.cacheReadTokens),
      "gen_ai.usage.cache_creation.input_tokens": integer(usage?.cacheWriteTokens),
      "loopscope.usage.cache_write_1h_tokens": integer(usage?.cacheWrite1hTokens),
      "gen_ai.usage.reasoning.output_tokens": integer(usage?.reasoningTokens),
      "gen_ai.usage.cost": costUsd,
      "gen_ai.input.messages": input.length > 0 ? input : undefined,
      "gen_ai.output.messages": outputMessages(part),
      "error.type": hasFailed ? "model_failed" : undefined,
      "loopscope.purpose": outcome.purpose,
      "loopscope.part": outline,
    },
    status: hasFailed ? { code: ERROR, message: outcome.message } : undefined,
  };
}

function textParts(content: string | undefined): object[] {
  return content ? [{ type: "text", content }] : [];
}

function textMessages(role: string, text: string | undefined): object[] {
  return text ? [{ role, parts: textParts(text) }] : [];
}

function inputMessages(part: MessagePart | CallPart): object[] {
  if (part.type === "message") {
    const isCompaction = part.event.type === "compacted";
    return isCompaction
      ? [{ role: "system", parts: [{ type: "compaction" }] }]
      : textMessages(part.role, part.text);
  }
  const response = part.result?.text ?? null;
  return [{ role: "tool", parts: [{ type: "tool_call_response", id: part.id, response }] }];
}

function outputMessages({ outcome, calls }: ModelPart): object[] | undefined {
  if (outcome.type === "model-failed") return undefined;
  const asked = calls.map(({ id, request }) => ({
    type: "tool_call",
    id,
    name: request.tool,
    arguments: request.args,
  }));
  const ending = outcome.calls.length + calls.length > 0 ? "tool_call" : "stop";
  const parts = [...textParts(outcome.text), ...asked];
  return [{ role: "assistant", parts, finish_reason: outcome.cutShort ? "length" : ending }];
}

export function toolWork({ agent, id, request: { tool, args }, result, outline }: CallPart): Work {
  const errorType = result && result.status !== "ok" ? result.status : undefined;
  return {
    name: `execute_tool ${tool}`,
    kind: KIND.internal,
    attributes: {
      "gen_ai.operation.name": "execute_tool",
      "gen_ai.agent.name": agent,
      "gen_ai.tool.name": tool,
      "gen_ai.tool.call.id": id,
      "gen_ai.tool.call.arguments": args === null ? undefined : asText(args),
      "gen_ai.tool.call.result": result?.text,
      "error.type": errorType,
      "loopscope.part": outline,
    },
    status: errorType && { code: ERROR },
  };
}
