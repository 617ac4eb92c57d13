import { randomUUID } from "node:crypto";
import { EventEmitter, once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { digestOf } from "../../run/digest.ts";
import type { FileJournal } from "../journal/journal.ts";

/** Shorter than the 30 seconds after which many gateways drop a silent request. */
export const LONGEST_WAIT_MS = 25_000;
const LAST_READ_MS = 1500;
const MOST_RECENT_RUNS = 1000;
/** Some file systems keep times to two seconds. */
const FILE_CLOCK_MS = 2000;

/**
 * Says which runs changed since a cursor. It holds only the latest changes. For an older cursor, or one from before
 * a restart, it goes by the times of the files.
 */
export class ChangeLog {
  readonly #journal: FileJournal;
  readonly #folderId: string;
  readonly #processId = randomUUID().slice(0, 8);
  /** The number of each run's latest change, oldest first. */
  readonly #recent = new Map<string, number>();
  readonly #changes = new EventEmitter().setMaxListeners(0);
  #count = 0;
  #forgotten = 0;
  /** The last change that a page is known to have read, and when a page last asked. */
  #reader = { seen: 0, askedMs: -Infinity };

  constructor(journal: FileJournal, folder: string) {
    this.#journal = journal;
    this.#folderId = digestOf(folder).slice(0, 8);
    journal.on("written", (runId) => this.note(runId));
  }

  /** Without a run, it is the status that changed. */
  note(runId?: string): void {
    this.#count += 1;
    if (runId !== undefined) {
      this.#recent.delete(runId);
      this.#recent.set(runId, this.#count);
    }
    for (const [oldest, number] of this.#recent) {
      if (this.#recent.size <= MOST_RECENT_RUNS) break;
      this.#recent.delete(oldest);
      this.#forgotten = number;
    }
    this.#changes.emit("change");
  }

  /** Gives an open page a moment to read the last steps. It has read them when it asks for what comes after. */
  async delivered(): Promise<void> {
    const untilMs = this.#reader.askedMs > Date.now() - 2 * LONGEST_WAIT_MS ? Date.now() + LAST_READ_MS : 0;
    while (this.#reader.seen !== this.#count && Date.now() < untilMs) await sleep(20);
  }

  /** Where nothing has changed yet, it waits until something does or the signal aborts. */
  async since(cursor: string, signal: AbortSignal): Promise<{ runIds: string[]; cursor: string }> {
    const [folderId, processId, count, timeMs] = cursor.split(".");
    const seen = processId === this.#processId ? Number(count) : NaN;
    this.#reader = { seen, askedMs: Date.now() };
    if (seen === this.#count) await once(this.#changes, "change", { signal }).catch(() => undefined);

    const next = [this.#folderId, this.#processId, this.#count, Date.now()].join(".");
    if (seen >= this.#forgotten) {
      const changed = [...this.#recent].filter(([, number]) => number > seen);
      return { runIds: changed.map(([runId]) => runId).toReversed(), cursor: next };
    }
    const sinceMs = folderId === this.#folderId ? Number(timeMs) - FILE_CLOCK_MS || 0 : 0;
    return { runIds: await this.#journal.runIdsSince(sinceMs), cursor: next };
  }
}
