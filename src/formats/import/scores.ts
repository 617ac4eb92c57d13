import type { Json } from "../../run/json.ts";

/** The entries that hold a number, or true or false. Gives nothing where none does. */
export function scoresOf(
  entries: [name: string, value: Json | undefined][],
): Record<string, number> | undefined {
  const scores = entries.filter(([, value]) => typeof value === "boolean" || Number.isFinite(value));
  return scores.length > 0
    ? Object.fromEntries(scores.map(([name, value]) => [name, Number(value)]))
    : undefined;
}
