import { hasFailed, type CallEntry, type Entry } from "../../analysis/entries.ts";
import { tellingLine } from "../../analysis/loops/telling-line.ts";

/** An error that a call only meets again is marked as such, and not written out once more. */
export function hasNewError(call: CallEntry): boolean {
  return hasFailed(call) && call.seen?.gain !== "nothing";
}

/** A cache, since rows are redrawn at every scroll and a result can be long. */
const known = new WeakMap<Entry, string>();

/** The line of a failed call's result that says what went wrong. */
export function errorLineOf(entry: Entry): string | undefined {
  if (entry.type !== "call" || !hasFailed(entry)) return undefined;
  const text = entry.result?.text;
  if (typeof text !== "string") return "(the error was not recorded)";
  if (!known.has(entry)) known.set(entry, tellingLine(text) || "(an error with no message)");
  return known.get(entry);
}
