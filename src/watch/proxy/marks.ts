/**
 * A mark is a digest by which a request finds its run. When a reply goes out, the run takes the marks that the next
 * request should have. They are looked up, so finding a run takes no longer among ten thousand.
 */
import { objectsOf, stringOf } from "../../formats/import/fields.ts";
import { argsKey } from "../../formats/import/messages/history.ts";
import type { LoggedMessage } from "../../formats/import/messages/message.ts";
import { replyKeysOf } from "../../formats/import/messages/threads.ts";
import type { JsonObject } from "../../run/json.ts";
import type { ToolCall } from "../../run/values.ts";
import type { ClientRequest } from "./client-request.ts";
import { digest, digestsOfList } from "./digest.ts";
import { RESPONSES } from "./wires/responses.ts";

/** A shorter id may be a count, such as "call_0", which other agents get too. */
const UNIQUE_ID_CHARS = 12;

export class Marks {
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
  /** Shared by the runs under one budget. */
  readonly session: string | undefined;
  readonly #asked: ClientRequest;
  readonly #history: string;

  constructor(asked: ClientRequest) {
    const { outline, name, session, thread, demands, model } = asked;
    const { keys, system, link, lastReplyAt } = outline;
    this.#asked = asked;
    const [before, history] = digestsOfList(keys, lastReplyAt);
    this.#history = history;
    this.agent = digest(system, demands.tools.join());
    this.request = this.#mark("request", this.#history, this.agent, link, model);
    this.name = name && digest("name", name);
    this.thread = session && this.#mark("thread", thread, system);
    this.session = (name ?? session) && digest("session", name ?? session);
    this.follows = link ? [this.#mark("id", link)] : [...this.#ofLastReply(before)];
  }

  /** The marks of a reply to this request, as the client gets it. */
  ofReply(reply: JsonObject, message: LoggedMessage): string[] {
    const { outline, wire } = this.#asked;
    const calls = callsIn([message]);
    const first = firstById(calls);
    const stored = wire === RESPONSES ? [reply.id, outline.link, RESPONSES.blocksOf(reply).at(-1)?.id] : [];
    const ids = [first?.id, ...stored].flatMap((id) => stringOf(id) || []);
    return [
      ...this.#byHistory(this.#history, outline.keys.at(-1), replyKeysOf(message), first),
      ...ids.map((id) => this.#mark("id", id)),
    ];
  }

  *#ofLastReply(before: string): Iterable<string> {
    const { outline, prompt, body } = this.#asked;
    const offset = prompt.messages.length - outline.keys.length;
    const newest = prompt.messages.slice(offset + outline.lastReplyAt);
    const first = firstById(callsIn(newest));
    const reference = objectsOf(body.input).findLast(({ type }) => type === "item_reference")?.id;
    // A client that sends references in place of replies leaves only these ids.
    if (typeof reference === "string") yield this.#mark("id", reference);
    if (outline.hasReplies)
      yield* this.#byHistory(before, outline.keys[outline.lastReplyAt - 1], outline.lastReply, first);
    if (first && first.id.length >= UNIQUE_ID_CHARS) yield this.#mark("id", first.id);
    const result = newest.flatMap(({ parts }) => parts).findLast((part) => part.type === "result");
    if (!first && result?.id) yield this.#mark("id", result.id);
  }

  /** A client may trim or summarise the history, and may send a reply's text back changed. */
  #byHistory(history: string, lastMessage: string | undefined, reply: string[], call: ToolCall | undefined) {
    const { system } = this.#asked.outline;
    // Where a reply comes back as several messages, its text stands beside its calls.
    const calls = reply.filter((key) => !key.startsWith("text "));
    const said = (calls.length > 0 ? calls.toSorted() : reply.filter((key) => key !== "text ")).join("\n");
    const whole = this.#mark("reply", history, said);
    if (!call)
      return [whole, this.#mark("end", system, lastMessage, said), this.#mark("history", system, history)];
    const isUnique = call.id.length >= UNIQUE_ID_CHARS;
    return isUnique ? [whole] : [whole, this.#mark("call", call.id, argsKey(call.tool, call.args))];
  }

  #mark(...parts: (string | undefined)[]): string {
    return digest(this.#asked.name, this.#asked.session, ...parts);
  }
}

function callsIn(messages: LoggedMessage[]): ToolCall[] {
  return messages.flatMap(({ parts }) => parts.flatMap((part) => (part.type === "call" ? part.call : [])));
}

/** A client may send parallel calls back in another order. */
function firstById(calls: ToolCall[]): ToolCall | undefined {
  return calls.filter(({ id }) => id).sort((a, b) => (a.id < b.id ? -1 : 1))[0];
}
