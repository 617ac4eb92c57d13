/** Pydantic AI's `all_messages_json()`: requests and responses in turn. */
import type { Json, JsonObject } from "../../../run/json.ts";
import { amountOf, idOf, objectOf, objectsOf, stringOf, timeOf, usageOf } from "../fields.ts";
import type { Trace } from "../trace.ts";
import { unreadOf } from "../unread.ts";
import { textOfValue } from "./blocks/block.ts";
import { Conversation } from "./conversation.ts";
import type { LoggedMessage } from "./message.ts";
import { readParts, type ResultPart } from "./parts.ts";
import { seriesFormat } from "./series.ts";

export const PYDANTIC_AI = seriesFormat({
  name: "Pydantic AI",
  keys: ["messages", "all_messages", "message_history", "_state.message_history"],
  isItem: isModelMessage,
  read: (messages, { id }, file) => [readHistory(messages, idOf(id), file)],
});

/** The result of a structured answer. It marks the end of a run in versions that have no `run_id`. */
const OUTPUT_ACCEPTED = "Final result processed.";

function isModelMessage({ kind, parts }: JsonObject): boolean {
  return (kind === "request" || kind === "response") && Array.isArray(parts);
}

function readHistory(items: Json[], id: string | undefined, file: string): Trace {
  const conversation = new Conversation();
  const [first = {}] = objectsOf(items);
  conversation.add({ speaker: "system", parts: readParts(first.instructions) });
  for (const [index, item] of items.entries()) {
    const message = objectOf(item);
    if (!isModelMessage(message)) conversation.unread.push(unreadOf("message", item));
    else if (message.kind === "request") addRequest(conversation, message, opensRun(items, index));
    else addResponse(conversation, message);
  }
  return conversation.toTrace(id ?? idOf(first.conversation_id ?? first.run_id) ?? null, file);
}

/** Pydantic AI joins the results that end one `agent.run` and the prompt that opens the next into one request. */
function opensRun(items: Json[], index: number): boolean {
  const runOf = (item: Json | undefined) => idOf(objectOf(item).run_id);
  return runOf(items[index - 1]) !== runOf(items[index + 1] ?? items[index]);
}

function addRequest(conversation: Conversation, request: JsonObject, isOpening: boolean): void {
  const messages: [LoggedMessage, loggedMs: number | undefined][] = [];
  let result: ResultPart | undefined;
  const requestParts = objectsOf(request.parts);
  for (const part of requestParts) {
    const isNewPrompt = part === requestParts.at(-1) && (isOpening || result?.text === OUTPUT_ACCEPTED);
    // A tool's files and extra content follow its return as a user prompt, though no person spoke.
    if (result && part.part_kind === "user-prompt" && !isNewPrompt) {
      result.text = [result.text, textOfValue(part.content)].join("\n");
      continue;
    }
    const parts = readParts([part]);
    result = parts.find((one) => one.type === "result") ?? result;
    const speaker = part.part_kind === "system-prompt" ? "system" : "user";
    messages.push([{ speaker, parts }, timeOf(part.timestamp ?? request.timestamp)]);
  }
  for (const [message, loggedMs] of messages) conversation.add(message, { loggedMs });
}

function addResponse(conversation: Conversation, response: JsonObject): void {
  // An attempt that was retried is paid for too, and its usage is not part of the response's.
  for (const attempt of objectsOf(response.failed_attempts).map(replyOf)) {
    if (attempt.usage) conversation.add(attempt);
  }
  conversation.add(replyOf(response), {
    startedMs: timeOf(response.request_timestamp),
    loggedMs: timeOf(response.timestamp),
  });
}

function replyOf(response: JsonObject): LoggedMessage {
  const counts = objectOf(response.usage);
  const usage = usageOf(
    counts.input_tokens ?? counts.request_tokens,
    counts.output_tokens ?? counts.response_tokens,
    counts.cache_read_tokens,
    counts.cache_write_tokens,
    counts.cache_write_1h_tokens,
  );
  // Every count is 0 where the provider reported none.
  const isCounted = usage !== null && usage.inputTokens + usage.outputTokens > 0;
  return {
    speaker: "agent",
    parts: readParts(response.parts),
    model: stringOf(response.model_name),
    ...(isCounted && { usage, costUsd: amountOf(counts.cost) }),
  };
}
