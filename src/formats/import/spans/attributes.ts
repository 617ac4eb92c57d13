/** OpenTelemetry attributes, however their container spells them. */
import { isObject, parseJson, type Json } from "../../../run/json.ts";
import { objectOf, objectsOf, stringOf } from "../fields.ts";

export type Attributes = Map<string, Json>;

const MAX_VALUE_DEPTH = 64;

/** Reads a plain object, a list of OTLP key-value pairs, or a list of Jaeger tags. */
export function attributesOf(written: Json | undefined, depth = 0): Attributes {
  if (isObject(written)) return new Map(Object.entries(written));
  return new Map(objectsOf(written).map(({ key, value }) => [stringOf(key) ?? "", plainValue(value, depth)]));
}

function plainValue(value: Json | undefined, depth: number): Json {
  if (!isObject(value)) return value ?? null;
  if (depth > MAX_VALUE_DEPTH) return null;
  if (value.arrayValue)
    return objectsOf(objectOf(value.arrayValue).values).map((item) => plainValue(item, depth + 1));
  if (value.kvlistValue)
    return Object.fromEntries(attributesOf(objectOf(value.kvlistValue).values, depth + 1));
  if (typeof value.intValue === "string") return parseJson(value.intValue) ?? 0;
  return (
    value.stringValue ?? value.intValue ?? value.doubleValue ?? value.boolValue ?? value.bytesValue ?? null
  );
}

/** The value of the first of these keys that has one. */
export function firstOf(attributes: Attributes, ...keys: string[]): Json | undefined {
  return keys.map((key) => attributes.get(key)).find((value) => value !== undefined && value !== null);
}

/** The items of a list that was flattened to `prefix.N.key`. A bare `prefix.N` has the key "". */
export function itemsOf(attributes: Attributes, prefix: string): Attributes[] {
  const items = new Map<number, Attributes>();
  for (const [key, value] of attributes) {
    const match = key.startsWith(prefix) ? /^\.(\d+)(?:\.|$)/.exec(key.slice(prefix.length)) : null;
    if (!match) continue;
    const index = Number(match[1]);
    const item: Attributes = items.get(index) ?? new Map();
    items.set(index, item.set(key.slice(prefix.length + match[0].length), value));
  }
  return [...items].sort(([a], [b]) => a - b).map(([, item]) => item);
}
