/** Lists of messages, in the shape of any provider or framework. */
import type { Json, JsonObject } from "../../../run/json.ts";
import { objectOf, objectsOf, stringOf } from "../fields.ts";
import type { Move } from "../move.ts";
import { isAiSdkPart } from "./blocks/ai-sdk.ts";
import { isBedrockPart } from "./blocks/bedrock.ts";
import { Conversation } from "./conversation.ts";
import { readMessages } from "./message.ts";
import { isCallOrResult } from "./parts.ts";

export type Dialect = "chat" | "responses" | "anthropic" | "ai-sdk" | "bedrock" | "gemini" | "langchain";

/** Takes one message, a list of messages or items, or a whole response object. */
export function readMoves(messages: Json): Move[] {
  return conversationOf(Array.isArray(messages) ? messages : [messages]).moves;
}

export function conversationOf(items: Json[], dialect = dialectOf(items)): Conversation {
  const conversation = new Conversation();
  const joinsReplies = splitsReplies(dialect);
  for (const message of readMessages(items)) conversation.add(message, { joinsReplies });
  return conversation;
}

/** In these dialects one reply may be several messages in a row. */
export function splitsReplies(dialect: Dialect): boolean {
  return dialect === "responses" || dialect === "anthropic" || dialect === "gemini";
}

/** A list with none of the marks of another dialect reads the same as Chat Completions. */
export function dialectOf(items: Json[]): Dialect {
  const objects = objectsOf(items);
  const parts = objects.flatMap((item) => objectsOf(item.content ?? item.parts));
  if (objects.some(isLangChainMessage)) return "langchain";
  if (parts.some(isAiSdkPart)) return "ai-sdk";
  if (parts.some(isBedrockPart)) return "bedrock";
  if (objects.some((item) => item.role === "model" && "parts" in item)) return "gemini";
  if (objects.some((item) => "tool_calls" in item || item.role === "tool")) return "chat";
  if (objects.some((item) => isCallOrResult(item) || item.type === "reasoning")) return "responses";
  if (objects.some((item) => hasBlock(item, /^(input|output)_text$/))) return "responses";
  return objects.some((item) => hasBlock(item, /tool_use$|tool_result$|thinking$/)) ? "anthropic" : "chat";
}

function isLangChainMessage(item: JsonObject): boolean {
  return item.lc === 1 || "additional_kwargs" in objectOf(item.data ?? item);
}

function hasBlock(message: JsonObject, type: RegExp): boolean {
  return objectsOf(message.content).some((block) => type.test(stringOf(block.type) ?? ""));
}
