import type { AgentMove, Move } from "../move.ts";
import type { Trace } from "../trace.ts";
import type { Unread } from "../unread.ts";
import type { LoggedMessage } from "./message.ts";
import { OpenCalls } from "./open-calls.ts";
import { joinedText, splitAtResults, type ResultPart } from "./parts.ts";

/** What a log knows about a message beyond the message itself. */
export interface Context {
  /** When it was written down, which for a reply is when it ended. */
  loggedMs?: number;
  /** When a reply's request went out, where the log says. */
  startedMs?: number;
  agent?: string;
  lane?: string;
  depth?: number;
  injected?: boolean;
  /** Messages that share this are pieces of one reply, whatever comes between them. */
  replyId?: string;
  /** The pieces of a reply have no id: an unbroken series of agent messages is one reply. */
  joinsReplies?: boolean;
}

/** Turns messages into moves, one message at a time. */
export class Conversation {
  readonly moves: Move[] = [];
  /** What was not understood outside the replies, which keep their own lists. */
  readonly unread: Unread[] = [];
  #system = "";
  #openReply: AgentMove | undefined;
  readonly #repliesById = new Map<string, AgentMove>();
  readonly #openCalls = new OpenCalls();
  readonly #lastMsByLane = new Map<string | undefined, number>();

  /** Gives the reply that an agent's message became, or became part of. */
  add(message: LoggedMessage, context: Context = {}): AgentMove | undefined {
    const isStarted = context.replyId !== undefined && this.#repliesById.has(context.replyId);
    if (!isStarted && message.parts.some(({ type }) => type === "compaction")) this.compact(context);
    const reply = message.speaker === "agent" ? this.#addReply(message, context) : undefined;
    for (const part of message.parts) {
      if (part.type === "result") this.#addResult(part, context);
      if (part.type === "unread") (reply ? (reply.unread ??= []) : this.unread).push(part.unread);
    }
    if (!reply)
      for (const parts of splitAtResults(message.parts))
        this.#addPrompt({ speaker: message.speaker, parts }, context);
    this.#openReply = message.isWhole ? undefined : reply;
    if (context.loggedMs !== undefined) this.#lastMsByLane.set(context.lane, context.loggedMs);
    return reply;
  }

  /** A log may mark one compaction twice, as a boundary and as a summary. */
  compact(context: Context = {}): void {
    this.endReply();
    const last = this.moves.at(-1);
    if (last?.type === "compaction" && last.lane === context.lane) return;
    this.moves.push({ type: "compaction", ...placed(context, context.loggedMs) });
  }

  endReply(): void {
    this.#openReply = undefined;
  }

  toTrace(id: string | null, file: string): Trace {
    return {
      id,
      file,
      success: null,
      ...(this.#system ? { system: this.#system } : {}),
      moves: this.moves,
      ...(this.unread.length > 0 && { unread: this.unread }),
    };
  }

  #addPrompt({ speaker, parts }: LoggedMessage, context: Context): void {
    const text = joinedText(parts);
    if (text === "") return;
    if (speaker === "system" && this.moves.length === 0) {
      this.#system = appended(this.#system, text);
      return;
    }
    this.moves.push({
      type: "user",
      text,
      injected:
        context.injected === true ||
        speaker === "system" ||
        parts.every((part) => part.type !== "text" || part.injected),
      ...placed(context, context.loggedMs),
    });
  }

  #addReply(message: LoggedMessage, context: Context): AgentMove {
    const move = this.#continuedReply(message, context) ?? this.#startReply(context);
    move.text = appended(move.text, joinedText(message.parts));
    move.reply = {
      model: message.model ?? move.reply?.model ?? null,
      usage: message.usage ?? move.reply?.usage ?? null,
      costUsd: message.costUsd ?? move.reply?.costUsd ?? null,
      ...endedAt(context.loggedMs),
    };
    for (const part of message.parts) {
      if (part.type !== "call") continue;
      move.calls.push(part.call);
      if (!part.call.result || part.call.result.failed) this.#openCalls.add(part.call, move);
    }
    return move;
  }

  #continuedReply({ isWhole }: LoggedMessage, { replyId, joinsReplies }: Context): AgentMove | undefined {
    if (replyId !== undefined) return this.#repliesById.get(replyId);
    return joinsReplies && !isWhole ? this.#openReply : undefined;
  }

  #startReply({ agent, lane, depth, startedMs, loggedMs, replyId }: Context): AgentMove {
    // A request that is not logged went out after the message before it, though clocks can run backwards.
    const startMs =
      loggedMs === undefined ? undefined : Math.min(loggedMs, this.#lastMsByLane.get(lane) ?? loggedMs);
    const move: AgentMove = {
      type: "agent",
      reply: null,
      text: "",
      calls: [],
      ...placed({ agent, lane, depth }, startedMs ?? startMs),
    };
    this.moves.push(move);
    if (replyId !== undefined) this.#repliesById.set(replyId, move);
    return move;
  }

  #addResult(result: ResultPart, { loggedMs }: Context): void {
    const call = this.#openCalls.take(result);
    if (!call) return void this.unread.push({ unit: "part", kind: "a tool result that answers no call" });
    call.result = {
      text: result.text,
      failed: result.failed || call.result?.failed === true,
      ...(result.isDeclaredOk && { isDeclaredOk: true }),
      ...endedAt(loggedMs),
    };
  }
}

function appended(text: string, more: string): string {
  return text && more ? `${text}\n${more}` : text || more;
}

function placed(
  { agent, lane, depth }: Context,
  timeMs: number | undefined,
): Pick<Move, "agent" | "lane" | "depth" | "timeMs"> {
  return {
    ...(agent === undefined ? {} : { agent }),
    ...(lane === undefined ? {} : { lane }),
    ...(depth ? { depth } : {}),
    ...(timeMs === undefined ? {} : { timeMs }),
  };
}

function endedAt(endMs: number | undefined): { endMs?: number } {
  return endMs === undefined ? {} : { endMs };
}
