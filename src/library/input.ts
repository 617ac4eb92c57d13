/** What a user's code hands over is parsed here, since plain JavaScript has no types to keep it right. */
import { bytesToHex } from "@noble/hashes/utils.js";
import { stringify } from "safe-stable-stringify";
import * as z from "zod";
import { asAttachment, withoutAttachments } from "../run/attachments.ts";
import { InputError } from "../run/input-error.ts";
import { parseJson, type Json } from "../run/json.ts";
import { clip } from "../run/words.ts";

export function shape<Shape extends z.ZodRawShape>(fields: Shape) {
  return z.strictObject(fields, { error: `an object with no keys but ${Object.keys(fields).join(", ")}` });
}

export const text = z.string({ error: "a string" });
export const tokens = z.int({ error: "a whole number of 0 or more" }).min(0);
export const usd = z.number({ error: "a number of 0 or more" }).min(0);

export function parseInput<Value>(schema: z.ZodType<Value>, given: unknown, field: string): Value {
  const { data, error } = schema.safeParse(given, { reportInput: true });
  const issue = error?.issues[0];
  if (!issue) return data as Value;
  throw new InputError(
    `${[field, ...issue.path].join(".")} must be ${issue.message}, not ${clip(describe(issue), 60)}.`,
  );
}

/** An object is never quoted, since a model's settings can hold a key. */
function describe(issue: z.core.$ZodIssue): string {
  if (issue.code === "unrecognized_keys") return `one with ${issue.keys.join(", ")}`;
  const { input } = issue;
  if (typeof input === "number") return String(input);
  return typeof input === "object" && input !== null ? "this object" : (stringify(input) ?? "nothing");
}

/** Some APIs give arguments as JSON in a string. The copy keeps a tool that alters them from altering the record. */
export function argumentsOf(args: unknown): Json {
  if (typeof args === "string") return parseJson(args) ?? args;
  return parseJson(jsonOf(args ?? {}) ?? "") ?? null;
}

/**
 * Returns `null` for a value that cannot be read synchronously, such as a stream. The result then counts as not
 * recorded.
 */
export function resultText(result: unknown): string | null {
  const written = typeof result === "string" ? result : jsonOf(result);
  return written && withoutAttachments(written);
}

export function errorText(error: unknown): string {
  if (error === null || error === undefined) return "The call failed, and gave no reason.";
  return error instanceof Error ? error.message : (resultText(error) ?? "An error that could not be read.");
}

const UNREADABLE = Symbol("unreadable");

/** One unreadable part makes the whole unknown, since two values could differ in that part alone. */
function jsonOf(whole: unknown): string | null {
  let isReadable = typeof whole !== "function";
  const json = stringify(whole, (_, value: unknown) => {
    const spelled = spellOut(value);
    isReadable &&= spelled !== UNREADABLE;
    return spelled;
  });
  return isReadable ? (json ?? "") : null;
}

/** JSON writes many values as `{}` or `null`. Those with a `toJSON`, such as a Date or a URL, arrive as its result. */
function spellOut(value: unknown): unknown {
  if (typeof value === "symbol" || (typeof value === "number" && !Number.isFinite(value)))
    return String(value);
  if (typeof value !== "object" || value === null || Array.isArray(value)) return value;
  if (value instanceof Error) return value.message;
  if (value instanceof ArrayBuffer) return bytesText(new Uint8Array(value));
  if (ArrayBuffer.isView(value))
    return bytesText(new Uint8Array(value.buffer, value.byteOffset, value.byteLength));
  if ("type" in value && value.type === "Buffer" && "data" in value && Array.isArray(value.data))
    return bytesText(Uint8Array.from(value.data));

  const has = (method: PropertyKey) => typeof Reflect.get(value, method) === "function";
  // A collection, such as a Map, Headers or URLSearchParams, can be listed without using it up.
  if (has(Symbol.iterator) && has("entries")) return [...(value as Iterable<unknown>)];
  const isIterator = has(Symbol.iterator) && has("next");
  if (isIterator || [Symbol.asyncIterator, "then", "arrayBuffer", "getReader"].some(has)) return UNREADABLE;

  const prototype: unknown = Object.getPrototypeOf(value);
  const isPlain = prototype === null || Object.getPrototypeOf(prototype) === null;
  if (isPlain || Object.keys(value).length > 0) return value;
  // Its state is private. It may describe itself, as a RegExp does.
  const description = (value as { toString(): string }).toString();
  return description.startsWith("[object ") ? UNREADABLE : description;
}

function bytesText(bytes: Uint8Array): string {
  return asAttachment(bytesToHex(bytes));
}
