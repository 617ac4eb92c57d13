/**
 * Content that an importer met and did not understand. It is counted for each file and reported as a problem,
 * so a command fails. What is understood and of no interest, such as an HTTP span or a progress line, is not unread.
 */
import { isObject, type Json } from "../../run/json.ts";
import { clip, formatCount, plural } from "../../run/words.ts";
import type { Problem } from "./problem.ts";

export interface Unread {
  unit: "part" | "message" | "record" | "step" | "span" | "file";
  /** What a person would search the file for, such as `type "tool-call"`. Those of one kind are counted together. */
  kind: string;
}

/** The fields in which formats say what a value is. */
const TAGS = ["type", "part_kind", "kind", "role", "source"];
const MOST_KINDS = 5;

/** Describes a value by its tag or its keys, and never by its content, which may be private. */
export function unreadOf(unit: Unread["unit"], value: Json): Unread {
  if (!isObject(value)) return { unit, kind: Array.isArray(value) ? "a list" : "a plain value" };
  const tag = TAGS.find((key) => typeof value[key] === "string");
  if (tag) return { unit, kind: `${tag} ${clip(JSON.stringify(value[tag]), 60)}` };
  const keys = Object.keys(value).slice(0, 8).join(", ");
  return { unit, kind: keys ? `keys ${clip(keys, 120)}` : "an empty object" };
}

export function unreadIn({
  unread = [],
  moves,
}: {
  unread?: Unread[];
  moves: { type: string; unread?: Unread[] }[];
}): Unread[] {
  return [...unread, ...moves.flatMap((move) => move.unread ?? [])];
}

/** Gives one problem for each file, however many of its runs had something unread. */
export class UnreadTally {
  readonly #countsByFile = new Map<string, Map<string, Unread & { count: number }>>();

  add(file: string, { unit, kind }: Unread): void {
    const counts = this.#countsByFile.get(file) ?? new Map<string, Unread & { count: number }>();
    const key = `${unit} ${kind}`;
    counts.set(key, { unit, kind, count: (counts.get(key)?.count ?? 0) + 1 });
    this.#countsByFile.set(file, counts);
  }

  problems(): Problem[] {
    return [...this.#countsByFile].map(([file, counts]) => {
      const kinds = [...counts.values()].sort((a, b) => b.count - a.count);
      const listed = kinds
        .slice(0, MOST_KINDS)
        .map(({ count, unit, kind }) => `${plural(count, unit)} (${kind})`);
      const more = kinds.slice(MOST_KINDS).reduce((sum, { count }) => sum + count, 0);
      if (more > 0) listed.push(`${formatCount(more)} more`);
      return { file, message: `Not understood, so the figures may be too low: ${listed.join(", ")}.` };
    });
  }
}
