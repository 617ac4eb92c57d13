import { Supervisor } from "../../engine/supervisor/supervisor.ts";
import type { EventOf, RunEvent } from "../../run/events.ts";
import { endOf } from "../../run/run.ts";
import { NO_ANSWER, type Answer, type Evidence, type StopReason } from "../../run/values.ts";
import type { ProxySetup } from "../ports.ts";
import type { SharedRun } from "./shared-run.ts";

export interface ProxyStop {
  reason: StopReason;
  guard: string | null;
  evidence: Evidence;
}

/** A conversation's id is its run's, followed by its lane if it has one. */
export function placeOf(id: string): { runId: string; lane: string | undefined } {
  const [runId = "", lane] = id.split("/");
  return { runId, lane };
}

/** One conversation's supervisor, and how much of it the journal has. */
export class RunLog {
  readonly id: string;
  readonly run: SharedRun;
  readonly lane: string | undefined;
  supervisor: Supervisor;
  /** What the session's earlier runs spent. The supervisor is also told of the other lanes, which the run has itself. */
  spentByOtherRuns: EventOf<"model-requested">["spentElsewhere"];
  #stored: number;
  readonly #setup: ProxySetup;

  /** `events` are those of the whole run so far. */
  constructor(setup: ProxySetup, run: SharedRun, lane: string | undefined, events: readonly RunEvent[] = []) {
    [this.#setup, this.run, this.lane] = [setup, run, lane];
    this.id = lane === undefined ? run.id : `${run.id}/${lane}`;
    const own = events.filter((event) => event.lane === lane).map(({ lane: _lane, ...event }) => event);
    this.#stored = own.length;
    this.supervisor = this.#supervise(own);
  }

  get hasEnded(): boolean {
    return endOf(this.supervisor.events) !== undefined;
  }

  /** Why the conversation was stopped, by a guard or by hand. */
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

  /** Leaves out the time since the last event, which went on waiting for a person, and says how long that was. */
  skipWait(): number {
    const { run } = this;
    const waitedMs = this.lane === undefined ? Math.max(0, Date.now() - run.originMs - this.#lastMs) : 0;
    run.originMs += waitedMs;
    return waitedMs;
  }

  end(ending = this.stop, answer: Answer = NO_ANSWER): void {
    if (!ending || this.hasEnded) return;
    const { reason, guard, evidence } = ending;
    const { left } = this.supervisor;
    this.supervisor.record({
      type: "run-ended",
      reason,
      guard,
      evidence,
      answer,
      success: null,
      left,
      state: null,
    });
  }

  save(): void {
    const { events, price } = this.supervisor;
    const added = events.slice(this.#stored).flatMap((event) => this.#inRun(event));
    this.#stored = events.length;
    if (added.length > 0) this.run.append(added, { isPriced: price !== undefined });
  }

  /** The end of a sub-agent is not the end of its run. */
  #inRun(event: RunEvent): RunEvent | [] {
    const { lane, spentByOtherRuns } = this;
    if (lane !== undefined && event.type === "run-ended") return [];
    const placed = lane === undefined ? event : { ...event, lane };
    return placed.type === "model-requested" && placed.spentElsewhere
      ? { ...placed, spentElsewhere: spentByOtherRuns }
      : placed;
  }

  get #lastMs(): number {
    return Math.max(this.run.lastMs, this.supervisor.events.at(-1)?.atMs ?? 0);
  }

  #supervise(from: readonly RunEvent[]): Supervisor {
    const { mode, ledger } = this.#setup;
    const policy = this.#setup.policy();
    const clock = { nowMs: () => Math.max(this.#lastMs, Date.now() - this.run.originMs) };
    return new Supervisor({ policy, mode, from, clock, ledger: policy.daily ? ledger : undefined });
  }
}
