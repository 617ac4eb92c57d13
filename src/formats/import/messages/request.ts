/** A request body or a bare list of messages, as a provider's API takes them or a framework saves them. */
import { isObject, type Json } from "../../../run/json.ts";
import { declaredToolsOf } from "../declared-tools.ts";
import { idOf, objectOf, objectsOf, stringOf } from "../fields.ts";
import { FIT, recordByRecord, type Format } from "../format.ts";
import { scoresOf } from "../scores.ts";
import type { Trace } from "../trace.ts";
import { camelCased } from "./blocks/gemini.ts";
import { isForeign, isMessage } from "./recognise.ts";
import { withoutState } from "./saved-state.ts";
import { conversationOf, dialectOf, type Dialect } from "./shapes.ts";

export const CHAT_COMPLETIONS = requestFormat("OpenAI Chat Completions", "chat");
export const RESPONSES = requestFormat("OpenAI Responses", "responses");
export const ANTHROPIC_MESSAGES = requestFormat("Anthropic Messages", "anthropic");
export const AI_SDK_MESSAGES = requestFormat("AI SDK messages", "ai-sdk");
export const BEDROCK_CONVERSE = requestFormat("Strands or Bedrock Converse", "bedrock");
export const GEMINI = requestFormat("Gemini", "gemini");
export const LANGCHAIN = requestFormat("LangChain", "langchain");

function requestFormat(name: string, dialect: Dialect): Format {
  return {
    name,
    recognises(record) {
      const request = withoutState(record);
      return isRequest(request) && requestDialect(request) === dialect;
    },
    fit: () => FIT.conversation,
    hasSnapshots: true,
    createReader: recordByRecord((record, file) => readRequest(withoutState(record), file)),
  };
}

export function isRequest(record: Json): boolean {
  return !isForeign(record) && listOf(record).some(isMessage);
}

function listOf(request: Json): Json[] {
  if (Array.isArray(request)) return request;
  const { messages, contents, input, model, output } = objectOf(request);
  if (Array.isArray(messages)) return messages;
  // Gemini takes a message with no role as the user's.
  if (Array.isArray(contents))
    return contents.map((one) => (isObject(one) && one.parts ? { ...one, role: one.role ?? "user" } : one));
  if (Array.isArray(input)) return input;
  // A string `input` is too common a field to mean anything without a model or items beside it.
  const isPrompt = typeof input === "string" && (model !== undefined || objectsOf(output).some(isMessage));
  return isPrompt ? [{ role: "user", content: input }] : [];
}

export function requestDialect(request: Json): Dialect {
  const fields = objectOf(request);
  if ("input" in fields && !Array.isArray(fields.messages)) return "responses";
  const dialect = dialectOf(listOf(request));
  const hasAnthropicSystem =
    "system" in fields && !objectsOf(fields.messages).some((item) => "tool_calls" in item);
  return dialect === "chat" && hasAnthropicSystem ? "anthropic" : dialect;
}

/** The messages of a request, with a system prompt that was given beside them put first. */
export function requestItems(request: Json): Json[] {
  const { system, instructions, config } = objectOf(request);
  const { systemInstruction } = camelCased(config ?? request);
  const content = system ?? instructions ?? objectOf(systemInstruction).parts ?? systemInstruction;
  return content ? [{ role: "system", content }, ...listOf(request)] : listOf(request);
}

/** Adds what a request says beside its messages: the model and the tools. */
export function withSettings(trace: Trace, request: Json): Trace {
  const model = stringOf(objectOf(request).model ?? objectOf(request).modelId) ?? null;
  for (const move of trace.moves) {
    if (move.type === "agent" && move.reply) move.reply.model ??= model;
  }
  // The Responses API lists an MCP server's tools in an item of the conversation.
  const lists = [objectOf(request), ...objectsOf(listOf(request))];
  const tools = lists.flatMap((holder) => declaredToolsOf(holder.tools));
  return tools.length > 0 ? { ...trace, tools } : trace;
}

function readRequest(request: Json, file: string): Trace {
  const { id, success, resolved, score, reward, scores } = objectOf(request);
  const label = success ?? resolved;
  const trace = conversationOf(requestItems(request), requestDialect(request)).toTrace(
    idOf(id) ?? null,
    file,
  );
  return {
    ...withSettings(trace, request),
    success: typeof label === "boolean" ? label : null,
    scores: scoresOf(Object.entries({ score, reward, ...objectOf(scores) })),
  };
}
