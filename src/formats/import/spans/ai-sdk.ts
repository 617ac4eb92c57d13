/** The AI SDK's own `ai.*` vocabulary. Its model spans also carry some GenAI attributes, but none with content. */
import { idOf, objectsOf, stringOf, unwrapped, usageOf } from "../fields.ts";
import { UNNAMED_TOOL } from "../move.ts";
import { firstOf, type Attributes } from "./attributes.ts";
import type { RawSpan } from "./containers.ts";
import { promptOf, replyOf, unquoted } from "./content.ts";
import type { SpanExchange, ModelWork, ToolWork, Work } from "./span.ts";
import { toolContentOf } from "./tool-content.ts";

const GENERATION = /^ai\.(?:generate|stream)(?:Text|Object)(\.do(?:Generate|Stream))?$/;

/** Gives `undefined` for a span that does not use this vocabulary. */
export function readAiSdk(span: RawSpan): Work | undefined {
  const { attributes } = span;
  const operation = stringOf(attributes.get("ai.operationId"));
  if (operation === undefined) return undefined;
  if (operation === "ai.toolCall") return toolWork(span);
  const generation = GENERATION.exec(operation);
  if (!generation) return { kind: "other" };
  if (generation[1]) return modelWork(attributes);
  const agent = stringOf(attributes.get("ai.telemetry.functionId"));
  return { kind: "agent", agent, ...exchangeOf(attributes) };
}

function modelWork(attributes: Attributes): ModelWork {
  const used = (...names: string[]) => firstOf(attributes, ...names.map((name) => `ai.usage.${name}`));
  return {
    kind: "model",
    model: stringOf(firstOf(attributes, "ai.response.model", "ai.model.id")) || null,
    usage: usageOf(
      used("inputTokens", "promptTokens") ?? attributes.get("gen_ai.usage.input_tokens"),
      used("outputTokens", "completionTokens") ?? attributes.get("gen_ai.usage.output_tokens"),
      used("inputTokenDetails.cacheReadTokens", "cachedInputTokens"),
      used("inputTokenDetails.cacheWriteTokens"),
    ),
    costUsd: null,
    ...exchangeOf(attributes),
  };
}

function exchangeOf(attributes: Attributes): SpanExchange {
  const content = firstOf(attributes, "ai.response.text", "ai.response.object") ?? null;
  const calls = objectsOf(unwrapped(attributes.get("ai.response.toolCalls"))).map(
    ({ toolCallId = null, toolName = null, input, args = null }) => ({
      id: toolCallId,
      name: toolName,
      args: input ?? args,
    }),
  );
  return {
    prompt: promptOf(firstOf(attributes, "ai.prompt.messages", "ai.prompt")),
    reply: replyOf({ role: "assistant", content, tool_calls: calls }),
  };
}

function toolWork({ attributes, error }: RawSpan): ToolWork {
  return {
    kind: "tool",
    tool: stringOf(attributes.get("ai.toolCall.name")) || UNNAMED_TOOL,
    ...toolContentOf(
      firstOf(attributes, "ai.toolCall.args", "ai.toolCall.input"),
      unquoted(firstOf(attributes, "ai.toolCall.result", "ai.toolCall.output")),
      error,
    ),
    callId: idOf(attributes.get("ai.toolCall.id")),
  };
}
