import { isObject, type Json, type JsonObject } from "../../../run/json.ts";

/**
 * A `$ref` is a path from the root, so it breaks once a tool's schema is put inside another. This gives
 * each target a name of its own, for the `$defs` of the new root. Two tools may define the same name.
 */
export function hoisted(root: JsonObject, prefix: string): { schema: Json; definitions: [string, Json][] } {
  const names = new Map<string, string>();
  const definitions: [string, Json][] = [];

  function nameOf(pointer: string): string {
    const known = names.get(pointer);
    if (known) return known;
    const name = `${prefix}_${names.size}`;
    names.set(pointer, name);
    definitions.push([name, rewrite(targetOf(root, pointer) ?? {})]);
    return name;
  }

  function rewrite(value: Json): Json {
    if (Array.isArray(value)) return value.map(rewrite);
    if (!isObject(value)) return value;
    const entries = Object.entries(value)
      .filter(([key]) => value !== root || !ROOT_KEYWORDS.includes(key))
      .map(([key, inner]) =>
        key === "$ref" && typeof inner === "string"
          ? [key, `#/$defs/${nameOf(inner)}`]
          : [key, rewrite(inner)],
      );
    return Object.fromEntries(entries) as JsonObject;
  }

  return { schema: rewrite(root), definitions };
}

const ROOT_KEYWORDS = ["$defs", "definitions", "$schema", "$id"];

/** Follows a JSON pointer such as `#/$defs/Address`. A pointer into another document finds nothing. */
function targetOf(root: JsonObject, pointer: string): Json | undefined {
  const [document, ...path] = pointer.split("/");
  return path.reduce<Json | undefined>(
    (value, key) =>
      typeof value === "object" && value !== null
        ? (value as JsonObject)[key.replaceAll("~1", "/").replaceAll("~0", "~")]
        : undefined,
    document === "#" ? root : undefined,
  );
}
