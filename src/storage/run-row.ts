/** A run without its events, with enough derived from them to list it. */
import * as z from "zod";
import { cutOffCall } from "../agent/interrupted.ts";
import { activity, activityAfter } from "../run/activity.ts";
import type { RunEvent } from "../run/events.ts";
import { runHeader, type Run, type RunHeader } from "../run/run.ts";
import { taskIn } from "../run/title.ts";
import { addToTotals, knownTotalsOf, NO_TOTALS, uncountedCallsOf, type Totals } from "../run/totals.ts";
import { modelInfo, stopReason } from "../run/values.ts";

/** The collection of the runs that come from `loopscope watch`. */
export const WATCHED = "Watched";

const totals = z.object({
  steps: z.number(),
  modelCalls: z.number(),
  toolCalls: z.number(),
  refusals: z.number(),
  inputTokens: z.number(),
  outputTokens: z.number(),
  costUsd: z.number().nullable(),
  elapsedMs: z.number(),
}) satisfies z.ZodType<Totals>;

const runRow = runHeader.extend({
  model: modelInfo.nullable(),
  /** The opening of the user's first request, or "" where there is none. */
  task: z.string(),
  /** The agent that began the run. */
  agent: z.string().optional(),
  /** It goes on from where its parent ended, and its totals include all of the parent's. */
  isResumed: z.boolean().optional(),
  totals,
  /** The model calls that the total of tokens leaves out. */
  uncountedCalls: z.number().optional(),
  /** While a model call is in flight: the totals, should its tab close now. */
  totalsIfCutOff: totals.optional(),
  /** `null` until the run has ended. */
  outcome: z
    .object({ reason: stopReason, guard: z.string().nullable(), success: z.boolean().nullable() })
    .nullable(),
  /** Of a run that is open. */
  activity: activity.optional(),
  /** The tab that is making it has paused it. */
  isPaused: z.boolean().optional(),
  /** Where the next append begins, so that each one changes the row. */
  cursor: z.number().optional(),
  /** When it was first stored, in milliseconds since 1970. */
  storedAtMs: z.number(),
  imported: z
    .object({
      /** A hash of its content. */
      digest: z.string(),
      /** The same for every copy of the run. */
      fingerprint: z.string(),
      /** The same for a log at every length. */
      lineage: z.string(),
      /** The importers of 0.1.0 read it, and they read some logs into other events than today's do. */
      mayBeMisread: z.boolean().optional(),
    })
    .optional(),
  /** Of a run that came from `loopscope watch`, by its feed. */
  watched: z
    .object({
      /** The folder that holds its journal. */
      out: z.string(),
      via: z.string(),
      /** The feed's mark for what is stored. */
      cursor: z.string(),
      /** How often stored events have been replaced. */
      revision: z.number(),
      /** The feed's title. Where the row has another, the user gave it. */
      title: z.string(),
      /** When it last grew, in milliseconds since 1970. */
      grewAtMs: z.number(),
      /** The guard that would have stopped it, under the policy that was in force then. */
      wouldStop: z.string().optional(),
    })
    .optional(),
});

export type RunRow = z.infer<typeof runRow> & {
  /** What the list has found out: a tab is writing it, or it cannot be read. It is not stored. */
  state?: "running" | "damaged";
  /** The user's own prices that may apply to it, as text. It is not stored. */
  pricedAt?: string;
};

export function isWhole(row: RunRow): boolean {
  return runRow.safeParse(row).success;
}

/** Stands in for a row that cannot be read, so that it can be deleted and harms no other. */
export function damagedRow(id: string): RunRow {
  const row = emptyRow({
    id,
    origin: "import",
    status: "ended",
    parentRunId: null,
    title: id,
    startedAt: null,
    settings: null,
  });
  return { ...row, totals: { ...NO_TOTALS, costUsd: null }, storedAtMs: 0, state: "damaged" };
}

export function emptyRow(header: RunHeader): RunRow {
  return { ...header, task: "", model: null, totals: NO_TOTALS, outcome: null, storedAtMs: Date.now() };
}

export function addToRow(row: RunRow, event: RunEvent): RunRow {
  return {
    ...row,
    model: event.type === "leg-started" ? event.model : row.model,
    ...(event.type === "leg-started" && event.continues && { isResumed: event.continues.how === "resume" }),
    task: row.task === "" ? taskIn(event) : row.task,
    agent: row.agent ?? event.agent,
    totals: addToTotals(row.totals, event),
    totalsIfCutOff: cutOffCall(event).map((failure) => addToTotals(row.totals, failure))[0],
    outcome:
      event.type === "run-ended"
        ? { reason: event.reason, guard: event.guard, success: event.success }
        : event.type === "leg-started"
          ? null
          : row.outcome,
  };
}

/** It changes whenever the run's events or its prices do. An append moves the cursor, and a rewrite gives another edition. */
export function stampOf(row: RunRow): string {
  return [row.storedAtMs, row.status, row.cursor, editionOf(row), row.pricedAt].join();
}

/**
 * A value that changes when stored events are rewritten, as by a longer log or a late span, and not when they are
 * only appended to.
 */
export function editionOf({ imported, watched }: RunRow): string | number | undefined {
  return imported?.digest ?? watched?.revision;
}

/** The row of a run that is stored whole. Where its calls have no figures, the totals are those of its source. */
export function rowOf(run: Run): RunRow {
  const { events, ...header } = run;
  const row = events.reduce(addToRow, emptyRow(header));
  const { inputTokens, outputTokens, costUsd } = knownTotalsOf(run, row.totals);
  const totals = { ...row.totals, inputTokens: inputTokens ?? 0, outputTokens: outputTokens ?? 0, costUsd };
  const uncountedCalls = uncountedCallsOf(run);
  const latest = run.status === "open" && events.reduce(activityAfter, undefined);
  return {
    ...row,
    totals,
    ...(uncountedCalls > 0 && { uncountedCalls }),
    ...(latest && { activity: latest }),
  };
}
