import { repeatsOf } from "../analysis/spending.ts";
import { Timeline } from "../analysis/timeline.ts";
import { PRESETS } from "../guards/presets.ts";
import type { RunEvent } from "../trace/events.ts";
import type { RunHeader } from "../trace/run.ts";
import { addToTotals, NO_TOTALS } from "../trace/totals.ts";
import { db, type RunRow } from "./database.ts";
import { lockRun } from "./run-locks.ts";

/** Saves a live run step by step. */
export class RunWriter {
  /** Call once the run is saved for the last time. */
  readonly close: () => void;
  #row: RunRow;
  #savedCount = 0;

  constructor(header: RunHeader) {
    this.#row = emptyRow(header);
    this.close = lockRun(header.id);
  }

  /** Writes the events that are not saved yet. After a failure, the next call writes them too. */
  async save(all: readonly RunEvent[]): Promise<void> {
    const from = this.#savedCount;
    const events = all.slice(from);
    const row = events.reduce(addToRow, this.#row);
    if (row.outcome) row.repeats = repeatsOf(new Timeline(PRESETS.balanced).catchUp(all));
    await db.transaction("rw", db.runs, db.chunks, async () => {
      await db.chunks.put({ runId: row.id, from, events });
      await db.runs.put(row);
    });
    this.#row = row;
    this.#savedCount = from + events.length;
  }
}

export function emptyRow(header: RunHeader): RunRow {
  return { ...header, model: null, totals: NO_TOTALS, outcome: null, storedAtMs: Date.now() };
}

export function addToRow(row: RunRow, event: RunEvent): RunRow {
  return {
    ...row,
    model: event.type === "leg-started" ? event.model : row.model,
    agent: row.agent ?? event.agent,
    totals: addToTotals(row.totals, event),
    outcome:
      event.type === "run-ended"
        ? { reason: event.reason, guard: event.guard, success: event.success }
        : row.outcome,
  };
}
