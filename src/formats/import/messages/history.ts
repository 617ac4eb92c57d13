/** Each prompt repeats the conversation so far. This finds what is new in it, one prompt at a time. */
import { resultIn, speakerOf } from "../../../engine/harness/read.ts";
import { isObject, type Json } from "../../../run/json.ts";
import type { AgentMove, Move, TracedCall, UserMove } from "../move.ts";
import type { Unread } from "../unread.ts";
import { Conversation } from "./conversation.ts";
import { JoinedMessages } from "./joined-messages.ts";
import type { LoggedMessage } from "./message.ts";
import { joinedText } from "./parts.ts";

export interface LoggedPrompt {
  messages: LoggedMessage[];
  /** An unbroken series of agent messages is one reply. */
  joinsReplies?: boolean;
  /** The provider keeps the history, so the prompt holds only what is new. */
  isContinuation?: boolean;
  /** The log left out some of the messages, so one that is missing shows nothing. */
  isCut?: boolean;
  agent?: string;
}

interface Options {
  /**
   * Set for a lane of spans, where several agents may write to one history and every reply has a span somewhere. A
   * reply that appears only in a prompt then belongs to another lane or trace, and is skipped. If unset, such a reply
   * is new, as when a log starts midway.
   */
  isShared: boolean;
}

/** Call `read` with each prompt and `addReply` with its reply, in turn. */
export class History {
  /** What was not understood in the prompts, each counted once. */
  readonly unread: Unread[] = [];
  readonly #isShared: boolean;
  readonly #joined = new JoinedMessages();
  readonly #timesSaid = new Map<string, number>();
  readonly #awaited = new Map<string, TracedCall[]>();
  /** The results in each agent's latest prompt that had any. */
  readonly #inView = new Map<string, string[]>();
  #latest: Pick<AgentMove, "text" | "calls"> | undefined;
  /** How many replies, compactions and unread parts are already known, and will be repeated by the next prompt. */
  #known = { replies: 0, compactions: 0, unread: 0 };

  constructor({ isShared }: Options) {
    this.#isShared = isShared;
  }

  /** Records a reply. Later prompts fill in the results of its calls, in place. */
  addReply(moves: Move[]): void {
    const replies = moves.filter(isReply);
    const calls = replies.flatMap((reply) => reply.calls);
    this.#latest = { text: replies.map(({ text }) => text).join("\n"), calls };
    this.#known.replies += replies.length;
    this.#known.compactions += moves.filter(isCompaction).length;
    for (const call of calls) {
      const stack = this.#awaited.get(keyOf(call)) ?? [];
      this.#awaited.set(keyOf(call), stack);
      stack.push(call);
    }
  }

  /** Gives the new moves: a compaction, the user's messages, and any replies that were not logged. */
  read(prompt: LoggedPrompt): Move[] {
    if (prompt.messages.length === 0) return [];
    if (prompt.isContinuation) {
      this.#timesSaid.clear();
      this.#known = { replies: 0, compactions: 0, unread: 0 };
    }
    const { system, answered, moves, unread } = this.#parse(prompt);
    const start = this.#startOfNews(moves);
    const repeated = moves.slice(0, start);
    this.#takeResults([...answered, ...repeated.flatMap(callsOf)]);

    const isFirst = this.#timesSaid.size === 0;
    const unsaid = this.#unsaid(moves);
    // With a sliding window, a repeated "Go on" can look like the old one. A message after a final reply is always
    // new, though.
    const isNewTurn = this.#endsTurn(repeated.at(-1));
    let news = moves.slice(start).filter((move) => move.type !== "user" || isNewTurn || unsaid.has(move));
    if (this.#isShared) news = this.#ofThisLane(news, moves, isFirst);

    // Agents that share a lane may have no names, and are then told apart by their system prompts.
    const hasLost =
      !prompt.isCut && this.#hasLostResults(moves, this.#isShared ? `${prompt.agent} ${system}` : "");
    const hasSummary = !isFirst && [...unsaid].some(({ text }) => speakerOf(text) === "summary");
    const compactions = moves.filter(isCompaction).length;
    const isCompacted = hasLost || hasSummary || compactions > this.#known.compactions;

    this.unread.push(...unread.slice(this.#known.unread));
    this.#known = { replies: moves.filter(isReply).length, compactions, unread: unread.length };
    this.#latest = undefined;
    return isCompacted && !news.some(isCompaction) ? [{ type: "compaction" }, ...news] : news;
  }

  /** A provider that keeps the history is sent results without their calls, so the latest calls are put back. */
  #parse({ messages, joinsReplies }: LoggedPrompt) {
    const conversation = new Conversation();
    const parts = (this.#latest?.calls ?? []).map(({ id, tool, args }) => ({
      type: "call" as const,
      call: { id, tool, args },
    }));
    conversation.add({ speaker: "agent", parts, isWhole: true });
    const { system, rest } = splitSystem(messages);
    for (const message of rest) conversation.add(message, { joinsReplies });
    const { moves, unread } = conversation;
    // A call that gets no result here stays awaited, since this prompt may be one that its tool sent.
    const answered = moves
      .slice(0, 1)
      .flatMap(callsOf)
      .filter(({ result }) => result);
    return { system, answered, moves: this.#joined.split(moves.slice(1)), unread };
  }

  /** The place after the last reply that is already known. */
  #startOfNews(moves: Move[]): number {
    const replies = moves.filter(isReply);
    const asked = new Set(this.#latest?.calls.map(keyOf));
    // A client may send one reply back as several messages.
    const last = this.#isShared
      ? replies.at(-1)
      : replies.findLast(
          ({ calls }, place) => place < this.#known.replies || calls.some((call) => asked.has(keyOf(call))),
        );
    return last ? moves.indexOf(last) + 1 : 0;
  }

  #endsTurn(move: Move | undefined): boolean {
    const latest = this.#latest;
    return move?.type === "agent" && latest?.calls.length === 0 && move.text === latest.text;
  }

  /** The messages that this prompt holds more often than any before it. */
  #unsaid(moves: Move[]): Set<UserMove> {
    const timesInPrompt = new Map<string, number>();
    const unsaid = new Set<UserMove>();
    for (const move of moves) {
      if (move.type !== "user" || (move.injected && this.#isShared)) continue;
      const times = (timesInPrompt.get(move.text) ?? 0) + 1;
      timesInPrompt.set(move.text, times);
      if (times <= (this.#timesSaid.get(move.text) ?? 0)) continue;
      this.#timesSaid.set(move.text, times);
      unsaid.add(move);
    }
    return unsaid;
  }

  #ofThisLane(news: Move[], moves: Move[], isFirst: boolean): Move[] {
    // A trace that opens in the middle of a turn is still about the user's last message.
    const task = isFirst && !news.some(isSaid) ? moves.findLast(isSaid) : undefined;
    // An observation is for a call only if this prompt's last reply names it.
    const lastWords = moves.findLast(isReply)?.text ?? "";
    const awaited = (this.#latest?.calls ?? [])
      .filter(({ tool, result }) => !result && lastWords.includes(tool))
      .reverse();
    return (task ? [...news, task] : news).flatMap((move): Move[] =>
      move.type === "user" ? unlessObservation(move, awaited) : [move],
    );
  }

  /** A prompt with no results shows nothing: it may be a side request, or the provider may keep the history. */
  #hasLostResults(moves: Move[], reader: string): boolean {
    const results = moves.flatMap(resultKeysOf);
    if (results.length === 0) return false;
    const [before = [], now] = [this.#inView.get(reader), new Set(results)];
    this.#inView.set(reader, results);
    return before.some((result) => !now.has(result));
  }

  #takeResults(calls: TracedCall[]): void {
    for (const repeated of calls.toReversed()) {
      const call = this.#awaited.get(keyOf(repeated))?.pop();
      if (!call || !repeated.result) continue;
      call.result = {
        ...call.result,
        text: call.result?.text ?? repeated.result.text,
        failed: call.result?.failed === true || repeated.result.failed,
        ...(repeated.result.isDeclaredOk && { isDeclaredOk: true }),
      };
    }
  }
}

/** Parts the system prompt from the conversation. */
export function splitSystem(messages: LoggedMessage[]): { system: string; rest: LoggedMessage[] } {
  const start = messages.findIndex(
    ({ speaker, parts }) => speaker !== "system" || parts.some(({ type }) => type === "compaction"),
  );
  const opening = start === -1 ? messages : messages.slice(0, start);
  return { system: joinedText(opening.flatMap(({ parts }) => parts)), rest: messages.slice(opening.length) };
}

/** Equal for calls that differ only in the order of their arguments. */
export function argsKey(tool: string, args: Json): string {
  const sorted = isObject(args) ? Object.entries(args).sort(([a], [b]) => (a < b ? -1 : 1)) : args;
  return `args ${tool} ${JSON.stringify(sorted)}`;
}

function isReply(move: Move): move is AgentMove {
  return move.type === "agent";
}

function callsOf(move: Move): TracedCall[] {
  return isReply(move) ? move.calls : [];
}

function isCompaction({ type }: Move): boolean {
  return type === "compaction";
}

export function isSaid(move: Move): boolean {
  return move.type === "user" && !move.injected;
}

/**
 * A tool result in the user's role is attached to the next waiting call. If no call is waiting, it is marked as
 * injected.
 */
function unlessObservation(move: UserMove, awaited: TracedCall[]): UserMove[] {
  const result = resultIn(move.text);
  if (!result) return [move];
  const call = awaited.pop();
  if (!call) return [{ ...move, injected: true }];
  call.result = result;
  return [];
}

/** The key includes the result's length, to detect a result that was replaced by a placeholder. */
function resultKeysOf(move: Move): string[] {
  if (move.type === "user") return resultIn(move.text) ? [move.text] : [];
  return callsOf(move).flatMap((call) => (call.result ? `${keyOf(call)} ${call.result.text?.length}` : []));
}

function keyOf({ id, tool, args }: TracedCall): string {
  return id ? `id ${id}` : argsKey(tool, args);
}
