/** Sorts requests into the conversations that they continue, one request at a time. Conversations may interleave. */
import { speakerOf } from "../../../engine/harness/read.ts";
import type { Json } from "../../../run/json.ts";
import { idOf, objectOf, stringOf } from "../fields.ts";
import type { Move } from "../trace.ts";
import { automaticCallsIn } from "./blocks/gemini.ts";
import { Conversation } from "./conversation.ts";
import { argsKey, History, splitSystem } from "./history.ts";
import { readMessage, readMessages, type LoggedMessage } from "./message.ts";
import { joinedText } from "./parts.ts";
import { requestDialect, requestItems } from "./request.ts";

/** A request, in a form that can be compared with another. */
export interface Outline {
  system: string;
  /** Its messages after the system prompt. */
  keys: string[];
  /** The place of the user's first message, and of a summary. -1 where there is none. */
  taskAt: number;
  summaryAt: number;
  hasReplies: boolean;
  /** Where its last reply begins, and what identifies that reply. */
  lastReplyAt: number;
  lastReply: string[];
  /** The id under which the provider keeps the history that it continues. */
  link: string | undefined;
}

/** The evidence that a request continues a thread, from the weakest to the strongest. */
const MATCH = {
  none: 0,
  summary: 1,
  ownSummary: 2,
  resent: 3,
  prefix: 4,
  reply: 5,
  prefixAndReply: 6,
  link: 7,
};

export class Thread {
  /** The system prompt of its first request. */
  readonly system: string;
  readonly history = new History({ isShared: false });
  #request: Outline;
  /** What identifies the reply to the latest request, if one was logged. */
  #reply: string[] | undefined;
  #responseId: string | undefined;

  constructor(first: Outline) {
    this.system = first.system;
    this.#request = first;
  }

  match(next: Outline): number {
    const { keys, system, link } = this.#request;
    if (next.link) return next.link === this.#responseId || next.link === link ? MATCH.link : MATCH.none;
    const repeatsReply = this.#reply?.some((key) => next.lastReply.includes(key)) ?? false;
    const isPrefix =
      keys.at(-1) === next.keys[keys.length - 1] && keys.every((key, at) => key === next.keys[at]);
    // A handoff changes the system prompt and nothing else.
    if (isPrefix && repeatsReply && next.keys.length > keys.length) return MATCH.prefixAndReply;
    if (isPrefix && system === next.system) {
      if (next.keys.length > keys.length) return MATCH.prefix;
      // An opening prompt that is sent again after its answer is a second attempt at the task.
      return this.#reply && !next.hasReplies ? MATCH.none : MATCH.resent;
    }

    const isNew = (at: number) => at !== -1 && !keys.includes(next.keys[at] ?? "");
    if (repeatsReply) {
      // Two runs can hold the same reply, so the request must also agree on the task or on what led to the reply.
      const followsOn = next.keys[next.lastReplyAt - 1] === keys.at(-1);
      const isSameTask = !isNew(next.taskAt) || next.summaryAt !== -1 || next.lastReplyAt < keys.length;
      if (followsOn || (isSameTask && next.lastReply.some(isCallWithId))) return MATCH.reply;
    }
    if (!isNew(next.summaryAt)) return MATCH.none;
    return system === next.system ? MATCH.ownSummary : MATCH.summary;
  }

  noteRequest(request: Outline): void {
    this.#request = request;
    this.#reply = undefined;
  }

  /** Gives the moves of the response to the latest request: none for an error. */
  addResponse(response: Json): Move[] {
    const reply = readMessage(response);
    if (!reply) return [];
    const conversation = new Conversation();
    for (const message of readMessages(automaticCallsIn(response))) conversation.add(message);
    conversation.add({ ...reply, isWhole: true });
    this.history.addReply(conversation.moves);
    this.#reply = replyKeysOf(reply);
    this.#responseId = idOf(objectOf(response).id);
    return conversation.moves;
  }
}

export class Threads {
  /** From the one that has been quiet for longest to the latest. */
  readonly open = new Set<Thread>();

  /** Gives the thread that a request continues or starts, and the moves that it adds. */
  addRequest(request: Json): { thread: Thread; moves: Move[] } {
    const messages = readMessages(requestItems(request));
    const outline = outlineOf(request, messages);
    const thread = this.#bestFor(outline) ?? new Thread(outline);
    this.open.delete(thread);
    this.open.add(thread);
    thread.noteRequest(outline);
    const joinsReplies = requestDialect(request) !== "chat";
    const moves = thread.history.read({ messages, joinsReplies, isContinuation: outline.link !== undefined });
    return { thread, moves };
  }

  /** Of equal matches, the latest wins. */
  #bestFor(outline: Outline): Thread | undefined {
    let best: { thread?: Thread; match: number } = { match: MATCH.summary };
    for (const thread of this.open) {
      const match = thread.match(outline);
      if (match >= best.match) best = { thread, match };
    }
    return best.thread;
  }
}

export function outlineOf(request: Json, messages: LoggedMessage[]): Outline {
  const { system, rest } = splitSystem(messages);
  const { previous_response_id: previous, conversation } = objectOf(request);
  const end = rest.findLastIndex(isReply) + 1;
  const lastReplyAt = rest.slice(0, end).findLastIndex((message) => !isReply(message)) + 1;
  return {
    system,
    keys: rest.map(({ speaker, parts }) => JSON.stringify([speaker, parts])),
    taskAt: rest.findIndex((message) => message.speaker === "user" && joinedText(message.parts) !== ""),
    summaryAt: rest.findLastIndex(isSummary),
    hasReplies: end > 0,
    lastReplyAt,
    lastReply: rest.slice(lastReplyAt, end).flatMap(replyKeysOf),
    link: stringOf(previous ?? objectOf(conversation).id ?? conversation),
  };
}

/** A reply is known by its calls, and by its text if it has none. */
export function replyKeysOf({ parts }: LoggedMessage): string[] {
  const calls = parts.flatMap((part) => (part.type === "call" ? part.call : []));
  if (calls.length === 0) return [`text ${joinedText(parts).trim()}`];
  return calls.map(({ id, tool, args }) => `${id && `id ${id} `}${argsKey(tool, args)}`);
}

function isCallWithId(replyKey: string): boolean {
  return replyKey.startsWith("id ");
}

function isSummary({ parts }: LoggedMessage): boolean {
  return parts.some(({ type }) => type === "compaction") || speakerOf(joinedText(parts)) === "summary";
}

function isReply({ speaker }: LoggedMessage): boolean {
  return speaker === "agent";
}
