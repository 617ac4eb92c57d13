import { isObject, type Json, type JsonObject } from "../../../run/json.ts";
import { addKnown } from "../../../run/totals.ts";
import type { Usage } from "../../../run/values.ts";
import { amountOf, objectOf, objectsOf, stringOf, usageOf } from "../fields.ts";
import type { Trace } from "../trace.ts";
import { resultBlock } from "./blocks/block.ts";
import { readMessages, type LoggedMessage } from "./message.ts";
import { addUsage, sumOf } from "./usage.ts";

const REFERENCE = /^(?:attachment|tc):\/\//;

/** Inspect stores a long text once, as an attachment, and a repeated message once, in a pool. This puts them back. */
export class InspectSample {
  readonly events: JsonObject[];
  readonly #fields: JsonObject;
  readonly #attachments: JsonObject;
  readonly #pool: LoggedMessage[][];

  constructor(fields: JsonObject) {
    // The oldest logs keep both under `transcript`.
    const transcript = objectOf(fields.transcript);
    this.events = objectsOf(fields.events ?? transcript.events);
    this.#fields = fields;
    this.#attachments = objectOf(fields.attachments ?? transcript.content);
    const pool = objectsOf(objectOf(fields.events_data).messages ?? fields.message_pool);
    this.#pool = pool.map((message) => this.read([message]));
  }

  /** The conversation as it ended, in the shape of Chat Completions. */
  get messages(): JsonObject[] {
    return objectsOf(this.resolved(this.#fields.messages ?? null)).map(asChat);
  }

  get totals(): Trace["totals"] {
    const bills = Object.values(objectOf(this.#fields.model_usage)).map(objectOf);
    if (bills.length === 0) return undefined;
    return {
      usage: bills.map(readInspectUsage).reduce(addUsage),
      costUsd: bills.map((bill) => amountOf(bill.total_cost) ?? null).reduce(addKnown),
    };
  }

  promptOf({ input, input_refs: ranges }: JsonObject): LoggedMessage[] {
    if (!Array.isArray(ranges) || ranges.length === 0) return this.read(objectsOf(input));
    return ranges.flatMap((range) => {
      const [start = 0, end = 0] = Array.isArray(range) ? range.map(amountOf) : [];
      return this.#pool.slice(start, end).flat().map(withNewCalls);
    });
  }

  read(messages: JsonObject[]): LoggedMessage[] {
    return readMessages(objectsOf(this.resolved(messages)).map(asChat));
  }

  resolved(value: Json): Json {
    if (Array.isArray(value)) return value.map((inner) => this.resolved(inner));
    if (isObject(value))
      return Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, this.resolved(inner)]));
    if (typeof value !== "string" || !REFERENCE.test(value)) return value;
    return stringOf(this.#attachments[value.replace(REFERENCE, "")]) ?? value;
  }
}

/** Reading a prompt puts each result on its call, so prompts cannot share calls. */
function withNewCalls(message: LoggedMessage): LoggedMessage {
  const parts = message.parts.map((part) =>
    part.type === "call" ? { ...part, call: { ...part.call } } : part,
  );
  return { ...message, parts };
}

function asChat(message: JsonObject): JsonObject {
  const { role, content, error } = message;
  if (role === "tool")
    return error ? { ...message, content: objectOf(error).message ?? error, is_error: true } : message;
  return Array.isArray(content) ? { ...message, content: content.flatMap(blocksOf) } : message;
}

/** A tool that the provider runs has its call and its result in one part. `data` is the provider's own state. */
function blocksOf(part: Json): Json[] {
  const { type, id, name, result, error } = objectOf(part);
  if (type === "tool_use") return [part, resultBlock(id, name, error || result, Boolean(error))];
  return type === "data" ? [] : [part];
}

/** The input leaves out the cache, and the output includes reasoning. Older logs may differ, as the total shows. */
export function readInspectUsage(usage: JsonObject): Usage | null {
  const {
    input_tokens: input,
    output_tokens: output,
    reasoning_tokens: reasoning,
    total_tokens: total,
  } = usage;
  const { input_tokens_cache_read: read, input_tokens_cache_write: write } = usage;
  const includesCache = total === sumOf(input, output) || total === sumOf(input, output, reasoning);
  const inputTokens = includesCache ? input : sumOf(input, read, write);
  const outputTokens = sumOf(output, total === sumOf(inputTokens, output, reasoning) ? reasoning : null);
  return usageOf(inputTokens, outputTokens, read, write);
}
