/** Finds the messages in the free-form input and output of a span. */
import { parseJson, type Json, type JsonObject } from "../../../run/json.ts";
import { objectOf, objectsOf, unwrapped } from "../fields.ts";
import { readMoves } from "../messages/shapes.ts";
import type { AgentMove } from "../move.ts";
import { unreadOf } from "../unread.ts";

/** A limit on an attribute's length leaves the start of its messages, which is nobody's words. */
function isCutJson(value: Json): boolean {
  return (
    typeof value === "string" && /^[[\s]*\{\s*"(role|parts|messages|contents|generations)"\s*:/.test(value)
  );
}

/** The messages in a request body, a list, a single message or plain text. */
export function promptOf(input: Json | undefined): Json[] {
  const value = unwrapped(input);
  const body = objectOf(value);
  const messages = unwrapped(
    body.messages ?? body.contents ?? body.input ?? body.prompt ?? body.task ?? value,
  );
  if (!messages || isCutJson(messages)) return [];
  if (typeof messages === "string") return [{ role: "user", content: messages }];
  // LangChain sends a batch, which is a list of lists.
  return Array.isArray(messages) ? messages.flat() : [messages];
}

/** A reply in an unknown shape matters if it asks for tools. */
const HOLDS_CALLS = /"(tool|function)[_-]?(call|use)s?"(?!:(null|\[\]))/i;

export function replyOf(output: Json | undefined): AgentMove[] {
  const value = unwrapped(output);
  if (!value || isCutJson(value)) return [];
  if (typeof value === "string") return [{ type: "agent", reply: null, text: value, calls: [] }];
  const replies = readMoves(value).filter((move) => move.type === "agent");
  if (replies.length > 0 || !HOLDS_CALLS.test(JSON.stringify(value))) return replies;
  return [{ type: "agent", reply: null, text: "", calls: [], unread: [unreadOf("message", value)] }];
}

/** Opens a string that was written as JSON, quotes and all. */
export function unquoted(value: Json | undefined): Json | undefined {
  return typeof value === "string" && value.startsWith('"') ? (parseJson(value) ?? value) : value;
}

/** LangChain's model gives a batch of lists of choices, and the agent takes the first. */
export function generationIn({ generations }: JsonObject): JsonObject | undefined {
  return objectsOf(Array.isArray(generations) ? generations.flat() : [])[0];
}
