import { nanoid } from "nanoid";
import { speakerOf } from "../../engine/harness/read.ts";
import { eventsOf, type EventOf, type RunEvent } from "../../run/events.ts";
import { endOf, type Run, type RunHeader } from "../../run/run.ts";
import { asTitle, taskIn } from "../../run/title.ts";
import { clip } from "../../run/words.ts";
import type { Journal } from "../ports.ts";
import { rememberProxied } from "../proxied-calls.ts";

/**
 * A run as the journal has it. Most hold one conversation. A coding agent's session also holds its sub-agents and its
 * side requests, each in a lane and each with a supervisor of its own. They share the clock and the numbers of calls.
 */
export class SharedRun {
  /** The time at which its clock read 0. */
  originMs: number;
  lastMs = 0;
  lastCall = 0;
  ending: EventOf<"run-ended"> | undefined;
  readonly #journal: Journal;
  readonly #lanes = new Set<string | undefined>();
  #header: RunHeader;

  constructor(journal: Journal, { events, ...header }: Run, originMs = Date.now()) {
    [this.#journal, this.#header, this.originMs] = [journal, header, originMs];
    this.#note(events);
  }

  static open(journal: Journal, name: string | undefined): SharedRun {
    const id = `r${nanoid(11)}`;
    return new SharedRun(journal, {
      id,
      origin: "watch",
      status: "open",
      parentRunId: null,
      title: name ? clip(name, 80) : id,
      startedAt: new Date().toISOString(),
      settings: null,
      source: {
        format: "Loopscope watch",
        file: "the proxy",
        id: name ?? id,
        success: null,
        totals: null,
        hasEstimatedCost: false,
      },
      events: [],
    });
  }

  get id(): string {
    return this.#header.id;
  }

  /** The first conversation that may be the main one has no lane. */
  addLane({ mayBeMain }: { mayBeMain: boolean }): string | undefined {
    const lane = mayBeMain && !this.#lanes.has(undefined) ? undefined : `thread ${this.#lanes.size + 1}`;
    this.#lanes.add(lane);
    return lane;
  }

  append(added: readonly RunEvent[], { isPriced }: { isPriced: boolean }): void {
    // A run's end is its last event, so it is said again after a sub-agent's call that was still in flight.
    const events = this.ending && !endOf(added) ? [...added, this.ending] : added;
    this.#note(events);
    const { id, title, source } = this.#header;
    this.#header = {
      ...this.#header,
      status: this.ending ? "ended" : "open",
      title: (title === id && titleIn(added)) || title,
      source: source && isPriced ? { ...source, hasEstimatedCost: true } : source,
    };
    this.#journal.append(this.#header, events);
    rememberProxied(this.#journal, added);
  }

  #note(events: readonly RunEvent[]): void {
    for (const { lane, atMs } of events) {
      this.#lanes.add(lane);
      this.lastMs = Math.max(this.lastMs, atMs);
    }
    this.lastCall = eventsOf(events, "tool-requested").at(-1)?.call ?? this.lastCall;
    this.ending ??= endOf(events);
  }
}

function titleIn(events: readonly RunEvent[]): string {
  const said = eventsOf(events, "user-said").filter(({ text }) => speakerOf(text) === "person");
  return asTitle(said.map(taskIn).find(Boolean) ?? "");
}
