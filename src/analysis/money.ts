/**
 * The two measures of a policy's worth: money saved and cost per success. Every screen, command and export takes them
 * from here.
 */
import type { Run } from "../run/run.ts";
import { totalsOf } from "../run/totals.ts";
import type { Replay } from "./replay.ts";

/** The sum of a run's model calls. It is `null` where one has no cost, or the file gives only a total. */
export function itemisedUsdOf({ events }: Pick<Run, "events">): number | null {
  const { modelCalls, costUsd } = totalsOf(events);
  return modelCalls > 0 ? costUsd : null;
}

/** What a run went on to spend after a replayed stop. A total alone cannot be split at the stop. */
export function savedUsdOf(itemisedUsd: number | null, { stop, costUsd }: Replay): number | null {
  return stop && itemisedUsd !== null && costUsd !== null ? Math.max(0, itemisedUsd - costUsd) : null;
}

export interface CostedRun {
  id: string;
  /** The id of the run that this one resumes. */
  resumes: string | null;
  success: boolean | null;
  costUsd: number | null;
}

type Linked = Pick<CostedRun, "id" | "resumes">;

/** A run and its resumption are one task, and the later one holds the cost of both. So a resumed run is no task. */
export function taskTestOf(runs: readonly Linked[]): (run: Linked) => boolean {
  const resumed = new Set<string>();
  for (const { resumes } of runs) if (resumes !== null) resumed.add(resumes);
  return (run) => resumed.size === 0 || !resumed.has(run.id);
}

export function withoutResumed<One extends Linked>(runs: readonly One[]): One[] {
  return runs.filter(taskTestOf(runs));
}

/** Failures are paid for too. A task with no label or no cost would tilt the figure, so it is left out. */
export class CostPerSuccess {
  successes = 0;
  #totalUsd = 0;

  get usd(): number | null {
    return this.successes > 0 ? this.#totalUsd / this.successes : null;
  }

  /** Says whether the task counts. */
  add(success: boolean | null, costUsd: number | null): boolean {
    if (success === null || costUsd === null) return false;
    if (success) this.successes += 1;
    this.#totalUsd += costUsd;
    return true;
  }
}

export function costPerSuccessOf<One extends CostedRun>(runs: readonly One[]) {
  const tasks = withoutResumed(runs);
  const cost = new CostPerSuccess();
  const counted = tasks.filter(({ success, costUsd }) => cost.add(success, costUsd));
  return {
    usdPerSuccess: cost.usd,
    successes: cost.successes,
    counted,
    leftOut: tasks.length - counted.length,
  };
}
