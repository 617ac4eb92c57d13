/**
 * A mark is a digest by which a request finds its conversation. When a reply goes out, the conversation takes the marks
 * that the next request should have. The proxy stores marks, so what goes into one must not change.
 */
import { quickHashOf } from "../../run/quick-hash.ts";
import type { ToolCall } from "../../run/values.ts";
import { argsKey } from "../import/messages/history.ts";
import type { LoggedMessage } from "../import/messages/message.ts";
import type { Hints } from "./hints.ts";
import { firstCallIn, replyKeysOf, type Outline } from "./outline.ts";

/** A shorter id may be a count, such as "call_0", which other agents get too. */
const UNIQUE_ID_CHARS = 12;

export interface Digests {
  of(...parts: (string | undefined)[]): string;
  /** For each count, in rising order, a digest of so many of the first items. */
  ofStarts(items: string[], counts: number[]): string[];
}

/** For marks that are not stored. */
const QUICK: Digests = {
  of: (...parts) => quickHashOf(parts),
  ofStarts(items, counts) {
    const starts = [""];
    for (const item of items) starts.push(quickHashOf([starts.at(-1), item]));
    return counts.map((count) => starts[count] ?? "");
  },
};

interface Asking extends Hints {
  model?: string;
  /** The names of the tools on offer. */
  tools?: string[];
  /** It comes from a log, whose marks are not stored. */
  isLogged?: boolean;
}

export class Marks {
  readonly hints: Asking;
  /** Those of the reply that this request follows, from the surest to the least sure. */
  readonly follows: string[];
  /** Equal for a retry. */
  readonly request: string;
  /** Of the name that the user gave the run. */
  readonly name: string | undefined;
  /** Of a thread in a client's session, which outlasts a summary that replaces all of its history. */
  readonly thread: string | undefined;
  /** Equal for requests with the same system prompt and tools, which are taken to be one agent's. */
  readonly agent: string;
  /** Shared by the conversations of one session: its main agent's and its sub-agents'. */
  readonly session: string | undefined;
  readonly hasSummary: boolean;
  readonly #outline: Outline;
  readonly #digests: Digests;
  readonly #history: string;
  #starts: string[] | undefined;

  constructor(outline: Outline, asking: Asking, digests = QUICK) {
    const { name, session, thread, tools = [], model } = asking;
    const { keys, system, link, lastReplyAt } = outline;
    [this.#outline, this.#digests] = [outline, digests];
    [this.hints, this.hasSummary] = [asking, outline.summary !== undefined];
    const [before = "", history = ""] = digests.ofStarts(keys, [lastReplyAt, keys.length]);
    this.#history = history;
    this.agent = digests.of(system, tools.join());
    this.request = this.#mark("request", history, this.agent, link, model);
    this.name = name && digests.of("name", name);
    this.thread = session && this.#mark("thread", thread, system);
    this.session = (name ?? session) && digests.of("session", name ?? session);
    this.follows = link ? this.ofIds([link]) : [...this.#ofLastReply(before)];
  }

  /** Of its history at each length, from the longest, which is all of it. */
  get starts(): string[] {
    const { keys, system, link } = this.#outline;
    const lengths = [0, ...keys.map((_, place) => place + 1)];
    this.#starts ??= this.#digests
      .ofStarts(keys, lengths)
      .map((start) => this.#mark("start", system, link, start))
      .reverse();
    return this.#starts;
  }

  /** Whether it holds a summary that an earlier request did not. */
  hasNewSummary(earlier: Marks): boolean {
    const { summary } = this.#outline;
    return summary !== undefined && !earlier.#outline.keys.includes(summary);
  }

  /** Two tasks can get the same reply, with the same counted id. A trimmed history also opens anew, but is shorter. */
  isOtherTask(earlier: Marks): boolean {
    const { task, summary, link, keys, lastReplyAt } = this.#outline;
    const before = earlier.#outline.keys;
    if (task === undefined || summary || link || this.name || lastReplyAt < before.length) return false;
    return keys[lastReplyAt - 1] !== before.at(-1) && !before.includes(task);
  }

  /** The marks of a reply to this request. `storedIds` are those under which the provider keeps it. */
  ofReply(message: LoggedMessage, storedIds: (string | undefined)[] = []): string[] {
    const first = firstCallIn([message]);
    return [
      ...this.#byHistory(this.#history, this.#outline.keys.at(-1), replyKeysOf(message), first),
      ...this.ofIds([first?.id, ...storedIds]),
    ];
  }

  ofIds(ids: (string | undefined)[]): string[] {
    return ids.flatMap((id) => (id ? this.#mark("id", id) : []));
  }

  *#ofLastReply(before: string): Iterable<string> {
    const { keys, lastReplyAt, lastReply, knownCall, referenceId, resultId } = this.#outline;
    yield* this.ofIds([referenceId]);
    if (lastReply.length > 0) yield* this.#byHistory(before, keys[lastReplyAt - 1], lastReply, knownCall);
    yield* this.ofIds([
      knownCall ? (knownCall.id.length >= UNIQUE_ID_CHARS ? knownCall.id : undefined) : resultId,
    ]);
  }

  /** A client may trim or summarise the history, and may send a reply's text back changed. */
  #byHistory(history: string, lastMessage: string | undefined, reply: string[], call: ToolCall | undefined) {
    const { system } = this.#outline;
    // Where a reply comes back as several messages, its text stands beside its calls.
    const calls = reply.filter((key) => !key.startsWith("text "));
    const said = (calls.length > 0 ? calls.toSorted() : reply.filter((key) => key !== "text ")).join("\n");
    const whole = this.#mark("reply", history, said);
    // Among live agents, only the system prompt tells apart two that were told and said the same.
    const end = this.#mark("end", this.hints.isLogged ? "" : system, lastMessage, said);
    if (!call) return [whole, end, this.#mark("history", system, history)];
    const isUnique = call.id.length >= UNIQUE_ID_CHARS;
    return isUnique ? [whole] : [whole, this.#mark("call", call.id, argsKey(call.tool, call.args))];
  }

  #mark(...parts: (string | undefined)[]): string {
    return this.#digests.of(this.hints.name, this.hints.session, ...parts);
  }
}
