import { LRUCache } from "lru-cache";
import type { Step } from "../../formats/journal.ts";
import { digestOf } from "../../run/digest.ts";
import type { RunEvent } from "../../run/events.ts";
import { atOwnPrices, type OwnPrices } from "../../run/prices/own-prices.ts";
import type { Run } from "../../run/run.ts";
import { plural } from "../../run/words.ts";
import type { FileJournal } from "../journal/journal.ts";
import { wasProxied } from "../proxied-calls.ts";
import type { Limits } from "./limits.ts";

type Via = Exclude<Step["via"], "proxy">;

/** The same for a trace or a log at every length, and after a restart. */
export function tracedRunId(via: Via, sourceKey: string): string {
  return `${via}-${digestOf(sourceKey).slice(0, 20)}`;
}

/** Records the runs that are read from spans and logs, and ends those that fall quiet. */
export class TracedRuns {
  readonly #journal: FileJournal;
  /** With the events that each is still without, which it gets if it ends as it is. */
  readonly #open: LRUCache<string, { via: Via; withheld: RunEvent[] }>;

  readonly #prices: OwnPrices;

  constructor(
    journal: FileJournal,
    limits: Limits,
    report: (problem: string) => void,
    prices: OwnPrices = new Map(),
  ) {
    let hasOverflowed = false;
    this.#prices = prices;
    this.#journal = journal;
    this.#open = new LRUCache({
      max: limits.openRuns,
      ttl: limits.quietMs,
      ttlAutopurge: true,
      dispose: ({ via, withheld }, id, reason) => {
        if (reason === "set") return;
        const run = journal.read(id);
        if (run?.status === "open")
          journal.revise({ ...run, status: "ended", events: [...run.events, ...withheld] }, via);
        if (reason !== "evict" || hasOverflowed) return;
        hasOverflowed = true;
        report(
          `Over ${plural(limits.openRuns, "run")} from spans and logs are open. The quietest are marked as ended until more of them arrives.`,
        );
      },
    });
  }

  async record(read: Run, { id, via, isOpen }: { id: string; via: Via; isOpen: boolean }): Promise<void> {
    const imported = await atOwnPrices(read, this.#prices);
    const { events } = imported;
    if (!this.#open.has(id) && wasProxied(this.#journal, events)) return;
    // An import gives every call a result. In an open run, the last calls may still be running.
    const end = isOpen ? events.findLastIndex((event) => !isMissingResult(event)) + 1 : events.length;
    const status = isOpen ? "open" : "ended";
    this.#journal.revise({ ...imported, id, origin: "watch", status, events: events.slice(0, end) }, via);
    if (isOpen) this.#open.set(id, { via, withheld: events.slice(end) });
    else this.#open.delete(id);
  }

  endAll(): void {
    this.#open.clear();
  }
}

function isMissingResult(event: RunEvent): boolean {
  return event.type === "tool-returned" && event.status === "ok" && event.text === null;
}
