import { speakerOf } from "../../engine/harness/read.ts";
import type { Json } from "../../run/json.ts";
import type { ToolCall } from "../../run/values.ts";
import { objectOf, objectsOf, stringOf } from "../import/fields.ts";
import { argsKey, splitSystem } from "../import/messages/history.ts";
import type { LoggedMessage } from "../import/messages/message.ts";
import { joinedText } from "../import/messages/parts.ts";
import type { Move } from "../import/move.ts";
import type { Trace } from "../import/trace.ts";

/** A conversation so far, as a request or a snapshot shows it, in a form that can be compared with another. */
export interface Outline {
  system: string;
  /** One for each message after the system prompt. */
  keys: string[];
  /** The keys of the user's first message, and of the last summary. */
  task?: string | undefined;
  summary?: string | undefined;
  /** Where its last reply begins, and what identifies that reply. The list is empty where it has none. */
  lastReplyAt: number;
  lastReply: string[];
  /** A call by which an earlier part of the conversation may be known. */
  knownCall?: ToolCall;
  /** The id under which the provider keeps the history that it continues. */
  link?: string;
  /** A client may send a reference in place of the last reply, or only the result of its call. */
  referenceId?: string;
  resultId?: string;
}

export function outlineOfRequest(request: Json, messages: LoggedMessage[]): Outline {
  const { system, rest } = splitSystem(messages);
  const { previous_response_id: previous, conversation, thread, input } = objectOf(request);
  const end = rest.findLastIndex(isReply) + 1;
  const lastReplyAt = rest.slice(0, end).findLastIndex((message) => !isReply(message)) + 1;
  const newest = rest.slice(lastReplyAt);
  const keys = rest.map(({ speaker, parts }) => JSON.stringify([speaker, parts]));
  return {
    system,
    keys,
    task: keys[rest.findIndex(({ speaker, parts }) => speaker === "user" && joinedText(parts) !== "")],
    summary: keys[rest.findLastIndex(isSummary)],
    lastReplyAt,
    lastReply: rest.slice(lastReplyAt, end).flatMap(replyKeysOf),
    knownCall: firstCallIn(newest),
    link: stringOf(
      previous ?? objectOf(thread).previous_message_id ?? objectOf(conversation).id ?? conversation,
    ),
    referenceId: stringOf(objectsOf(input).findLast(({ type }) => type === "item_reference")?.id),
    resultId: newest.flatMap(({ parts }) => parts).findLast((part) => part.type === "result")?.id,
  };
}

/** It leaves out the results, since any of them may still be to come. */
export function outlineOfSnapshot({ system = "", moves }: Pick<Trace, "system" | "moves">): Outline {
  const keys = moves.flatMap(keysOfMove);
  const knownCall = moves.flatMap((move) => (move.type === "agent" ? move.calls : []))[0];
  return { system, keys, lastReplyAt: 0, lastReply: [], knownCall };
}

export function keysOfMove(move: Move): string[] {
  const calls = (move.type === "agent" ? move.calls : []).map(({ id, tool, args }) => [id, tool, args]);
  return [[move.type, move.timeMs, "text" in move && move.text], ...calls].map((key) => JSON.stringify(key));
}

/** A reply is known by its calls, and by its text if it has none. */
export function replyKeysOf(message: LoggedMessage): string[] {
  const calls = callsOfMessages([message]);
  if (calls.length === 0) return [`text ${joinedText(message.parts).trim()}`];
  return calls.map(({ id, tool, args }) => `${id && `id ${id} `}${argsKey(tool, args)}`);
}

/** A client may send parallel calls back in another order, so this is the first by id. */
export function firstCallIn(messages: LoggedMessage[]): ToolCall | undefined {
  return callsOfMessages(messages)
    .filter(({ id }) => id)
    .sort((a, b) => (a.id < b.id ? -1 : 1))[0];
}

function callsOfMessages(messages: LoggedMessage[]): ToolCall[] {
  return messages.flatMap(({ parts }) => parts.flatMap((part) => (part.type === "call" ? part.call : [])));
}

function isSummary({ parts }: LoggedMessage): boolean {
  return parts.some(({ type }) => type === "compaction") || speakerOf(joinedText(parts)) === "summary";
}

function isReply({ speaker }: LoggedMessage): boolean {
  return speaker === "agent";
}
