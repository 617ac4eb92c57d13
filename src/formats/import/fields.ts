/** Lenient readers for the fields of other people's files. A value of the wrong type reads as absent. */
import { isObject, parseJson, type Json, type JsonObject } from "../../run/json.ts";
import type { Usage } from "../../run/values.ts";

type Field = Json | undefined;

export function objectOf(value: Field): JsonObject {
  return isObject(value) ? value : {};
}

export function objectsOf(value: Field): JsonObject[] {
  return Array.isArray(value) ? value.filter(isObject) : [];
}

export function stringOf(value: Field): string | undefined {
  return typeof value === "string" ? value : undefined;
}

/** Ids are opaque, and some are written as numbers. */
export function idOf(value: Field): string | undefined {
  return typeof value === "number" ? String(value) : stringOf(value) || undefined;
}

/** A count, cost or time: a finite number of 0 or more, also where it is written as a string. */
export function amountOf(value: Field): number | undefined {
  const amount = typeof value === "string" && value.trim() !== "" ? Number(value) : value;
  return typeof amount === "number" && amount >= 0 && amount < 1e21 ? amount : undefined;
}

/** ISO 8601, as milliseconds since 1970. A time with no zone is UTC. */
export function timeOf(value: Field): number | undefined {
  if (typeof value !== "string" || !/^\d{4}-\d\d-\d\d[T ]\d/.test(value)) return undefined;
  const ms = Date.parse(/(Z|[+-]\d\d(:?\d\d)?)$/i.test(value) ? value : `${value}Z`);
  return Number.isNaN(ms) ? undefined : ms;
}

/** Opens an object or array that was written as JSON in a string. Any other value stays as it is. */
export function unwrapped(value: Field): Field {
  return typeof value === "string" && /^\s*[[{]/.test(value) ? (parseJson(value) ?? value) : value;
}

/** Text that may be a string or a list of parts. A part that is not text stays as JSON, so two images differ. */
export function textOf(value: Field): string {
  if (value === undefined || value === null) return "";
  if (typeof value === "string") return value;
  const partText = (part: Json) => stringOf(part) ?? stringOf(objectOf(part).text);
  if (!Array.isArray(value) || !value.some((part) => isObject(part) && "type" in part))
    return JSON.stringify(value);
  return value.map((part) => partText(part) ?? JSON.stringify(part)).join("\n");
}

/**
 * An error flag that is set to false. A status of "success" or "completed" is no such thing: frameworks also write
 * it when a tool returns an error as text.
 */
export function declaredOkOf(result: JsonObject): { isDeclaredOk?: true } {
  return (result.is_error ?? result.isError) === false ? { isDeclaredOk: true } : {};
}

export function hasErrorFlag(result: JsonObject): boolean {
  return result.is_error === true || result.isError === true;
}

/** `input` must already include cached tokens, `output` reasoning, and `cacheWrite` the writes for an hour. */
export function usageOf(
  input: Field,
  output: Field,
  cacheRead?: Field,
  cacheWrite?: Field,
  cacheWrite1h?: Field,
): Usage | null {
  const [inputTokens, outputTokens, cacheReadTokens, cacheWriteTokens, cacheWrite1hTokens] = [
    input,
    output,
    cacheRead,
    cacheWrite,
    cacheWrite1h,
  ]
    .map(amountOf)
    .map((amount) =>
      amount !== undefined && Number.isSafeInteger(Math.round(amount)) ? Math.round(amount) : undefined,
    );
  if (inputTokens === undefined && outputTokens === undefined) return null;
  return {
    inputTokens: inputTokens ?? 0,
    outputTokens: outputTokens ?? 0,
    ...(cacheReadTokens ? { cacheReadTokens } : {}),
    ...(cacheWriteTokens ? { cacheWriteTokens } : {}),
    ...(cacheWrite1hTokens ? { cacheWrite1hTokens } : {}),
  };
}
