/** A journal is a run written as it happens: JSON Lines, in which each line is a step that adds or replaces events. */
import * as z from "zod";
import { runEvent, type RunEvent } from "../run/events.ts";
import { InputError } from "../run/input-error.ts";
import { isObject, type Json } from "../run/json.ts";
import { runHeader, type RunHeader } from "../run/run.ts";
import { count } from "../run/values.ts";

export const JOURNAL_FORMAT = { format: "loopscope-journal", version: 1 } as const;

const step = z.object({
  /** The latest header holds. */
  header: runHeader,
  via: z.enum(["proxy", "otlp", "follow"]),
  /** The place in the run of the first of `events`. Whatever the run held from there on is dropped. */
  from: count,
  events: z.array(runEvent),
});

export interface Step {
  header: RunHeader;
  via: z.infer<typeof step>["via"];
  from: number;
  events: RunEvent[];
}

export function toJournalLine(written: Step): string {
  return `${JSON.stringify({ ...JOURNAL_FORMAT, ...written })}\n`;
}

export function isJournalLine(value: Json): boolean {
  return isObject(value) && value.format === JOURNAL_FORMAT.format;
}

export function parseStep(value: Json): Step {
  const version = isObject(value) ? value.version : undefined;
  if (typeof version === "number" && version > JOURNAL_FORMAT.version) {
    throw new InputError(
      `This journal is version ${version}, and this Loopscope reads up to ${JOURNAL_FORMAT.version}. Update Loopscope.`,
    );
  }
  const { data, error } = step.safeParse(value);
  if (!data) {
    throw new InputError(
      `This journal is damaged at ${error.issues[0]?.path.join(".")}: ${error.issues[0]?.message}.`,
    );
  }
  // Zod's copy drops a key named "__proto__", which a model is free to use in its arguments.
  return { ...data, events: (value as unknown as Step).events };
}

/** Merges `next` into `joined`, in place. Returns `false` and changes nothing if steps between them are missing. */
export function joinStep(joined: Step, next: Step): boolean {
  if (next.from > joined.from + joined.events.length) return false;
  joined.header = next.header;
  joined.from = Math.min(joined.from, next.from);
  joined.events.length = next.from - joined.from;
  for (const event of next.events) joined.events.push(event);
  return true;
}
