/** A session of Google's Agent Development Kit, or its events alone. */
import type { Json, JsonObject } from "../../../run/json.ts";
import { amountOf, idOf, objectOf, stringOf } from "../fields.ts";
import type { TracedCall } from "../move.ts";
import type { Trace } from "../trace.ts";
import { unreadOf } from "../unread.ts";
import { camelCased } from "./blocks/gemini.ts";
import { Conversation, type Context } from "./conversation.ts";
import type { LoggedMessage } from "./message.ts";
import { readParts, type Part } from "./parts.ts";
import { seriesFormat } from "./series.ts";
import { readUsage } from "./usage.ts";

export const ADK = seriesFormat({
  name: "Google ADK",
  keys: ["events"],
  isItem: isEvent,
  read: (events, { id }, file) => [readSession(events, idOf(id) ?? null, file)],
});

/** ADK asks the client for a confirmation, a credential or input with calls that the model never made. */
const CLIENT_REQUEST = /^adk_request_/;
/** A larger time is in milliseconds, as ADK for JavaScript writes it. Python writes seconds. */
const MOST_SECONDS = 1e11;

function isEvent(event: JsonObject): boolean {
  return (
    typeof event.author === "string" &&
    ["invocationId", "invocation_id", "actions"].some((key) => key in event)
  );
}

function readSession(items: Json[], id: string | null, file: string): Trace {
  const conversation = new Conversation();
  const events = items.flatMap((item): JsonObject[] => {
    if (isEvent(objectOf(item))) return [camelCased(item)];
    conversation.unread.push(unreadOf("record", item));
    return [];
  });
  const marksReplies = events.some(isFromModel);
  const callsById = new Map<string | undefined, TracedCall>();

  // The chunks of a streamed reply are followed by the whole of it.
  for (const event of events.filter(({ partial }) => partial !== true)) {
    const context = contextOf(event);
    const { compaction, rewindBeforeInvocationId } = camelCased(event.actions);
    if (compaction || rewindBeforeInvocationId) conversation.compact(context);

    const parts = partsOf(event);
    for (const part of parts) {
      if (part.type === "call") callsById.set(part.call.id, part.call);
    }
    const message = messageOf(
      event,
      parts.filter((part) => !replacesResult(part, callsById)),
    );
    const move = conversation.add(message, context);
    // Callbacks and custom agents also write in the model's role.
    if (move && marksReplies && !isFromModel(event)) move.reply = null;
  }
  return conversation.toTrace(id, file);
}

function isFromModel({ usageMetadata, modelVersion, finishReason }: JsonObject): boolean {
  return Boolean(usageMetadata ?? modelVersion ?? finishReason);
}

function contextOf({ author, branch, timestamp }: JsonObject): Context {
  const time = amountOf(timestamp);
  const loggedMs = time && (time < MOST_SECONDS ? time * 1000 : time);
  if (author === "user") return { loggedMs };
  // Agents that run side by side each have a branch, and do not see each other's events.
  return { loggedMs, agent: stringOf(author), lane: idOf(branch), injected: true };
}

function partsOf({
  content,
  inputTranscription,
  outputTranscription,
  errorMessage,
  errorCode,
}: JsonObject): Part[] {
  const spoken = objectOf(inputTranscription ?? outputTranscription).text;
  return readParts(objectOf(content).parts ?? spoken ?? errorMessage ?? errorCode).filter((part) => {
    const tool = part.type === "call" ? part.call.tool : part.type === "result" ? part.tool : undefined;
    return !CLIENT_REQUEST.test(tool ?? "");
  });
}

/** A long-running or confirmed call is answered twice: first that it is pending, and later with its outcome. */
function replacesResult(part: Part, callsById: Map<string | undefined, TracedCall>): boolean {
  if (part.type !== "result") return false;
  const call = callsById.get(part.id);
  if (!call?.result) return false;
  call.result = { ...call.result, text: part.text, failed: part.failed };
  return true;
}

function messageOf(event: JsonObject, parts: Part[]): LoggedMessage {
  const hasSpoken = objectOf(event.content).role === "model" && parts.some(({ type }) => type !== "result");
  if (!hasSpoken && !isFromModel(event)) return { speaker: "user", parts };
  const usage = readUsage(event.usageMetadata);
  const cacheWriteTokens = amountOf(event.cacheCreationTokenCount);
  return {
    speaker: "agent",
    parts,
    model: stringOf(event.modelVersion),
    usage: usage && { ...usage, ...(cacheWriteTokens ? { cacheWriteTokens } : {}) },
  };
}
