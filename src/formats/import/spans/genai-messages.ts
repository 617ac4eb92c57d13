/** GenAI messages come as JSON lists, as indexed keys or as span events. */
import { isObject, type Json, type JsonObject } from "../../../run/json.ts";
import { objectOf, objectsOf, stringOf, unwrapped } from "../fields.ts";
import { attributesOf, firstOf, itemsOf, type Attributes } from "./attributes.ts";
import type { RawSpan, SpanEvent } from "./containers.ts";
import { promptOf, replyOf } from "./content.ts";
import type { SpanExchange } from "./span.ts";

export function genAiExchange({ attributes, events: ownEvents }: RawSpan): SpanExchange {
  const events = [...ownEvents, ...listedEvents(attributes)];
  const holders = [attributes, ...events.map((event) => event.attributes)];
  const whole = (...keys: string[]) => holders.map((holder) => firstOf(holder, ...keys)).find(Boolean);
  const within = (key: string) => objectOf(unwrapped(whole(key)));
  const indexed = (prefix: string, role: string) =>
    unlessEmpty(itemsOf(attributes, prefix).map((item) => indexedMessage(item, role)));
  const choices = events.filter((event) => event.name === "gen_ai.choice" && !bodyOf(event).index);
  return {
    prompt: promptOf(
      whole("gen_ai.input.messages") ??
        indexed("gen_ai.prompt", "user") ??
        unlessEmpty(events.flatMap(promptMessage)) ??
        whole("gen_ai.prompt", "gcp.vertex.agent.llm_request") ??
        within("request_data").messages,
    ),
    reply: replyOf(
      whole("gen_ai.output.messages") ??
        indexed("gen_ai.completion", "assistant") ??
        unlessEmpty(choices.map(choiceMessage)) ??
        whole("gen_ai.completion") ??
        within("gcp.vertex.agent.llm_response").content ??
        within("response_data").message,
    ),
  };
}

/** Logfire lists the events in an attribute. With no choice among them, the reply is the assistant's last messages. */
function listedEvents(attributes: Attributes): SpanEvent[] {
  const events = objectsOf(unwrapped(attributes.get("events"))).map((fields) => ({
    name: stringOf(fields["event.name"]) ?? "",
    attributes: attributesOf(fields),
  }));
  const start = events.findLastIndex(({ name }) => name !== "gen_ai.assistant.message") + 1;
  return events.map((event, place) => (place < start ? event : { ...event, name: "gen_ai.choice" }));
}

function unlessEmpty(messages: Json[]): Json[] | undefined {
  return messages.length > 0 ? messages : undefined;
}

function indexedMessage(item: Attributes, defaultRole: string): JsonObject {
  const calls = item.has("function_call.name") ? [item] : itemsOf(item, "tool_calls");
  return {
    role: item.get("role") ?? defaultRole,
    content: blocksOrText(item.get("content")),
    tool_call_id: item.get("tool_call_id") ?? null,
    tool_calls: calls.map((call) => ({
      id: call.get("id") ?? null,
      function: {
        name: firstOf(call, "name", "function.name", "function_call.name") ?? null,
        arguments: firstOf(call, "arguments", "function.arguments", "function_call.arguments") ?? null,
      },
    })),
  };
}

function bodyOf({ attributes }: SpanEvent): JsonObject {
  return objectOf(unwrapped(attributes.get("gen_ai.event.content")) ?? Object.fromEntries(attributes));
}

function promptMessage(event: SpanEvent): JsonObject[] {
  const role = /^gen_ai\.(system|user|assistant|tool)\.message$/.exec(event.name)?.[1];
  return role === undefined ? [] : [eventMessage(role, bodyOf(event))];
}

function choiceMessage(event: SpanEvent): JsonObject {
  const body = bodyOf(event);
  const message = unwrapped(body.message);
  if (message === undefined) return eventMessage("assistant", body);
  const isMessage = isObject(message) && ["role", "content", "tool_calls"].some((key) => key in message);
  return eventMessage("assistant", isMessage ? message : { content: body.message ?? null });
}

function eventMessage(role: string, body: JsonObject): JsonObject {
  const content = blocksOrText(body.content);
  const holdsResults =
    Array.isArray(content) && content.some((block) => objectOf(block).type === "tool_result");
  return {
    role: holdsResults ? "user" : role,
    content,
    tool_call_id: role === "tool" && !holdsResults ? (body.tool_call_id ?? body.id ?? null) : null,
    tool_calls: unwrapped(body.tool_calls) ?? [],
  };
}

/** Opens content blocks that were written as JSON. Strands writes Bedrock's, which are Anthropic's under other names. */
export function blocksOrText(content: Json | undefined): Json {
  const blocks = unwrapped(content);
  return Array.isArray(blocks) && blocks.some(isBlock) ? blocks.map(anthropicBlock) : (content ?? null);
}

function isBlock(block: Json): boolean {
  return isObject(block) && ["type", "text", "toolUse", "toolResult"].some((key) => key in block);
}

function anthropicBlock(block: Json): Json {
  const { toolUse, toolResult } = objectOf(block);
  if (isObject(toolUse)) return { ...toolUse, type: "tool_use", id: toolUse.toolUseId ?? null };
  if (!isObject(toolResult)) return typedText(block);
  return {
    type: "tool_result",
    tool_use_id: toolResult.toolUseId ?? null,
    content: Array.isArray(toolResult.content) ? toolResult.content.map(typedText) : null,
    status: toolResult.status ?? null,
  };
}

function typedText(block: Json): Json {
  return isObject(block) && "text" in block ? { type: "text", ...block } : block;
}
