/** A run's timeline as lines for the terminal. */
import { describe, markersOf } from "../analysis/describe.ts";
import type { Entry } from "../analysis/entries.ts";
import { foldRepeats } from "../analysis/folds.ts";
import { Timeline } from "../analysis/timeline.ts";
import type { Policy } from "../engine/policy.ts";
import type { RunEvent } from "../run/events.ts";
import { clip, plural } from "../run/words.ts";

export function foldedRows(events: readonly RunEvent[], policy: Policy): string[] {
  return foldRepeats(new Timeline(policy).catchUp(events).entries, new Set()).map((row) =>
    row.type === "fold" ? `   …  ${plural(row.entries.length, "more row")} of the same` : rowOf(row),
  );
}

/** Takes a run's events, and shows each row once it is final. Folding would hide a loop while it goes on. */
export function liveRows(policy: Policy, show: (row: string) => void): (event: RunEvent) => void {
  const timeline = new Timeline(policy);
  const events: RunEvent[] = [];
  let shown = 0;
  return (event) => {
    events.push(event);
    const { entries } = timeline.catchUp(events);
    for (const entry of entries.slice(shown)) {
      // The last entry may still gain a verdict, and a call that stops the run gets its refusal after the stop.
      const mayChange = entry === entries.at(-1) || (entry.type === "call" && !entry.result);
      if (mayChange && event.type !== "run-ended") return;
      show(rowOf(entry));
      shown += 1;
    }
  };
}

function rowOf(entry: Entry): string {
  const number = entry.type === "call" ? String(entry.request.call) : "";
  const markers = markersOf(entry).map(({ text }) => `[${text}]`);
  return [number.padStart(4), clip(describe(entry), 64).padEnd(64), ...markers].join("  ").trimEnd();
}
