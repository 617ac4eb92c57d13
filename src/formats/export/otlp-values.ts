/** OTLP/JSON's way of writing attributes and times. */
import type { Run } from "../../run/run.ts";
import type { Part } from "./parts.ts";

/** A `bigint` is written as an integer, a `number` as a double, and an object as JSON in a string. */
export type Attributes = Record<string, string | number | bigint | boolean | object | null | undefined>;

export function attributeList(attributes: Attributes) {
  return Object.entries(attributes).flatMap(([key, value]) =>
    value === undefined || value === null ? [] : [{ key, value: anyValue(value) }],
  );
}

function anyValue(value: NonNullable<Attributes[string]>) {
  if (typeof value === "bigint") return { intValue: String(value) };
  if (typeof value === "number") return { doubleValue: value };
  if (typeof value === "boolean") return { boolValue: value };
  return { stringValue: typeof value === "string" ? value : JSON.stringify(value) };
}

export function integer(count: number | undefined): bigint | undefined {
  return count === undefined ? undefined : BigInt(count);
}

/** OTLP needs times, so a run that has none starts here. */
const MADE_UP_START = "2000-01-01T00:00:00Z";

const MICROSECOND = 1000n;

export function nanosAt({ startedAt }: Run, atMs: number): bigint {
  const startMs = Math.max(0, Date.parse(startedAt ?? MADE_UP_START));
  return (BigInt(startMs) * 1000n + BigInt(Math.round(atMs * 1000))) * MICROSECOND;
}

export interface Interval {
  start: bigint;
  end: bigint;
}

/**
 * Readers order spans by time alone, so each lasts a microsecond at least and starts after the last one started.
 * Only parts that really overlapped start before the others have ended.
 */
export function withTimes(run: Run, parts: Part[]): (Interval & { part: Part })[] {
  let [start, lastEnd, lastEndMs] = [0n, 0n, 0];
  return parts.map((part) => {
    start = later(nanosAt(run, part.startMs), part.startMs < lastEndMs ? start + MICROSECOND : lastEnd);
    const end = later(nanosAt(run, part.endMs), start + MICROSECOND);
    [lastEnd, lastEndMs] = [later(lastEnd, end), Math.max(lastEndMs, part.endMs)];
    return { part, start, end };
  });
}

export function later(a: bigint, b: bigint): bigint {
  return a > b ? a : b;
}
