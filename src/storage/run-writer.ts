import type { RunEvent } from "../run/events.ts";
import type { RunHeader } from "../run/run.ts";
import { db } from "./database.ts";
import { appendEvents } from "./run-events.ts";
import { lockRun } from "./run-locks.ts";

/** Saves a live run as it grows. */
export class RunWriter {
  /** Call once the run is saved for the last time. */
  readonly close: () => void;
  readonly #header: RunHeader;
  /** Each save waits for the cursor of the one before. */
  #cursor = Promise.resolve(0);

  constructor(header: RunHeader) {
    this.#header = header;
    this.close = lockRun(header.id);
  }

  /** Writes the events that are not saved yet. */
  async save(all: readonly RunEvent[]): Promise<void> {
    const saved = this.#cursor.then((cursor) => appendEvents(this.#header, cursor, all.slice(cursor)));
    // If this fails, as when another tab has deleted the run, the next call sends the whole run.
    this.#cursor = saved.catch(() => 0);
    await saved;
  }

  /** A pause is no event, so other tabs learn of it from the run's row. */
  async markPaused(isPaused: boolean): Promise<void> {
    await db.runs.update(this.#header.id, { isPaused: isPaused || undefined });
  }
}
