/** What differs between the wire formats. Their messages are read by the importers, so only editing is here. */
import { objectOf } from "../../../formats/import/fields.ts";
import type { Json, JsonObject } from "../../../run/json.ts";

/** A place in a request that can take a note: a tool's result or, with an empty id, a user's message. */
export interface Slot {
  id: string;
  holder: JsonObject;
  field: string;
  /** The type of a text part, for where the field is a list of parts. */
  partType: string;
  /** A script reads this result, and a note would break it. */
  isClosed?: boolean;
}

/** What a request asks of its reply. */
export interface Demands {
  tools: string[];
  /** The reply must call some tool, or the one that is named. */
  mustCall: boolean | string;
  hasSchema: boolean;
  maxOutputTokens: number | undefined;
  /** Its budget for thinking, which its cap must stay above. */
  thinkingTokens?: number | undefined;
  /** Why the proxy cannot follow this request, to follow "it". */
  obstacle?: string;
}

/** A call that was withheld, with what the model is told in place of its result. */
export interface Refusal {
  block: JsonObject;
  text: string;
}

/** `unchanged` leaves the request's own choice, and `no tools` takes its tools away. */
export type ToolChoice = "unchanged" | "none" | "no tools" | "auto" | { name: string };

/**
 * What an event of a stream is:
 * - `text` can be passed on at once;
 * - `call` is part of a tool call or comes after one, so it waits for the guards;
 * - `usage` holds nothing but the usage;
 * - `end` is the last.
 */
export type EventKind = "text" | "call" | "usage" | "end";

/** Puts one streamed reply together. */
export interface Assembly {
  add(event: JsonObject): EventKind;
  /** Hears of `[DONE]`, with which Chat Completions ends a stream. */
  finish?(): void;
  /** The finished stream, as the body that a request without streaming would get. */
  readonly reply: JsonObject | undefined;
  /** The piece of text that is now streaming in, so far. */
  readonly text: string;
  /** Makes the reply whole where it stands, in the middle of `text`. Gives the frames that close that text. */
  cut(): string;
  /** The frames that give `reply` to a client that has had only this stream's `text` events. */
  framesFor(reply: JsonObject): string;
  /** A frame that tells the client that the reply is still coming. */
  keepAlive(): string;
}

/** A reply is a list of blocks: text, reasoning and tool calls, each in the format's own shape. */
export interface Wire {
  /** One reply may come back as several messages in a row. */
  joinsReplies: boolean;
  demandsOf(request: JsonObject): Demands;
  slotsOf(request: JsonObject): Slot[];
  /** The request that follows a reply whose calls were all withheld. */
  withRefusals(request: JsonObject, reply: JsonObject, refusals: Refusal[]): JsonObject;
  withCap(request: JsonObject, tokens: number): JsonObject;
  /** How to ask for an answer with no tool call, in the order in which to try. */
  waysToForbidTools: ToolChoice[];
  /** The request for a forced answer. Its output format stays. */
  withInstruction(request: JsonObject, instruction: string, choice: ToolChoice): JsonObject;

  assemble(): Assembly;
  isReply(body: JsonObject): boolean;
  emptyReply(model: string): JsonObject;
  blocksOf(reply: JsonObject): JsonObject[];
  /** Also sets the reason why the reply ended. */
  withBlocks(reply: JsonObject, blocks: JsonObject[]): JsonObject;
  textBlock(text: string): JsonObject;
  /** A `call` is one that the client runs. `bound` reasoning is valid only after the messages that led to it. */
  kindOf(block: JsonObject): "text" | "call" | "bound" | "other";
  isCutShort(reply: JsonObject): boolean;
}

/** Every client finds the message in this shape, in a body or in a stream. */
export function errorBody(type: string, message: string, more: Record<string, Json> = {}): JsonObject {
  return { type: "error", error: { type, code: type, message, param: null, ...more } };
}

/** Whether a script of the model's made this call, and not the model itself. */
export function isByProgram({ caller }: JsonObject): boolean {
  return (objectOf(caller).type ?? "direct") !== "direct";
}
