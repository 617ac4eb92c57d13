import { nanoid } from "nanoid";
import { Supervisor } from "../../engine/supervisor/supervisor.ts";
import { endOf, type Run, type RunHeader } from "../../run/run.ts";
import { asTitle } from "../../run/title.ts";
import { NO_ANSWER, type Answer, type Evidence, type StopReason } from "../../run/values.ts";
import { clip } from "../../run/words.ts";
import type { ProxySetup } from "../ports.ts";
import { rememberProxied } from "../proxied-calls.ts";

export interface ProxyStop {
  reason: StopReason;
  guard: string | null;
  evidence: Evidence;
}

/** A run's supervisor and clock, and how much of the run the journal has. */
export class RunLog {
  readonly id: string;
  supervisor: Supervisor;
  /** The time at which its clock read 0. */
  originMs: number;
  #header: RunHeader;
  #stored: number;
  readonly #setup: ProxySetup;

  constructor(setup: ProxySetup, { events, ...header }: Run, originMs = Date.now()) {
    this.#setup = setup;
    this.id = header.id;
    this.#header = header;
    this.#stored = events.length;
    this.originMs = originMs;
    this.supervisor = this.#supervise(events);
  }

  static open(setup: ProxySetup, name: string | undefined): RunLog {
    const id = `r${nanoid(11)}`;
    return new RunLog(setup, {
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

  get hasEnded(): boolean {
    return endOf(this.supervisor.events) !== undefined;
  }

  /** Why the run was stopped, by a guard or by hand. */
  get stop(): ProxyStop | undefined {
    const { stop, events } = this.supervisor;
    return (
      endOf(events) ??
      (stop && { reason: stop.reason ?? "no_progress", guard: stop.guard, evidence: stop.evidence })
    );
  }

  /** What the run has done counts towards a new policy's limits. */
  followPolicy(): void {
    if (this.supervisor.policy !== this.#setup.policy())
      this.supervisor = this.#supervise(this.supervisor.events);
  }

  /** Leaves out the time since the last event, which went on waiting for a person. */
  skipWait(): void {
    this.originMs = Date.now() - this.#lastMs;
  }

  end(ending = this.stop, answer: Answer = NO_ANSWER): void {
    if (!ending || this.hasEnded) return;
    const { left } = this.supervisor;
    this.supervisor.record({ type: "run-ended", ...ending, answer, success: null, left, state: null });
  }

  save(): void {
    const { events, price } = this.supervisor;
    const added = events.slice(this.#stored);
    if (added.length === 0) return;
    const { id, title, source } = this.#header;
    const task = title === id && added.find((event) => event.type === "user-said" && !event.injected);
    this.#header = {
      ...this.#header,
      status: this.hasEnded ? "ended" : "open",
      title: (task && task.type === "user-said" && asTitle(task.text.trim())) || title,
      source: source && price ? { ...source, hasEstimatedCost: true } : source,
    };
    this.#stored = events.length;
    this.#setup.journal.append(this.#header, added);
    rememberProxied(this.#setup.journal, added);
  }

  get #lastMs(): number {
    return this.supervisor.events.at(-1)?.atMs ?? 0;
  }

  #supervise(from: Run["events"]): Supervisor {
    const { mode, ledger } = this.#setup;
    const policy = this.#setup.policy();
    const clock = { nowMs: () => Math.max(this.#lastMs, Date.now() - this.originMs) };
    return new Supervisor({ policy, mode, from, clock, ledger: policy.daily ? ledger : undefined });
  }
}
