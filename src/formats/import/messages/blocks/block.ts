/**
 * Each file in this folder rewrites one framework's message parts as Anthropic-style content blocks,
 * so that one reader serves them all. Each gives `undefined` for a part that is not its framework's,
 * and no blocks for one in which nothing happens.
 */
import type { Json, JsonObject } from "../../../../run/json.ts";

type Field = Json | undefined;

export function textBlock(text: Field, injected = false): JsonObject {
  return { type: "text", text: textOfValue(text) ?? "", injected };
}

export function callBlock(id: Field, name: Field, input: Field): JsonObject {
  return { type: "tool_use", id: id ?? null, name: name ?? null, input: input ?? null };
}

export function resultBlock(id: Field, name: Field, value: Field, failed: boolean): JsonObject {
  return {
    type: "tool_result",
    id: id ?? null,
    name: name ?? null,
    content: textOfValue(value),
    ...(failed && { is_error: true }),
  };
}

/** A tool that returned `null` has a result. One whose value is absent from the file has none. */
export function textOfValue(value: Field): string | null {
  if (value === undefined) return null;
  return typeof value === "string" ? value : JSON.stringify(value);
}
