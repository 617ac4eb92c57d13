import * as z from "zod";
import { runEvent, type EventOf, type RunEvent } from "./events.ts";
import { charge, json, jsonObject, NO_ANSWER, type Evidence } from "./values.ts";

export const promptSwitches = z.object({
  defineDone: z.boolean(),
  stateLimits: z.boolean(),
  allowPartial: z.boolean(),
});
export type PromptSwitches = z.infer<typeof promptSwitches>;

/** How the user had a model priced: as a hosted one, or at rates in dollars for a million tokens. */
export const priceSetting = z.union([
  z.object({ asModel: z.string() }),
  z.object({ inputUsd: z.number().nonnegative(), outputUsd: z.number().nonnegative() }),
]);
export type PriceSetting = z.infer<typeof priceSetting>;

const runSettings = z.object({
  scenario: z.string(),
  seed: z.int(),
  switches: promptSwitches,
  /** The user's own task and system prompt, where they replaced the scenario's. */
  request: z.string().optional(),
  instructions: z.string().optional(),
  /** The code of the learner's own guard. Opening the run never runs it. */
  ownGuard: z.string().optional(),
  /** The price of a simulated run, if it was not the default. */
  price: priceSetting.optional(),
  preset: z.string(),
  /** Every setting, so that a later change to a preset cannot alter this run. */
  policy: jsonObject,
  /** The settings that differed from the preset, by path. */
  changes: z.record(z.string(), json),
});
export type RunSettings = z.infer<typeof runSettings>;

/** Where an imported run came from, and what its file says of it. */
const runSource = z.object({
  format: z.string(),
  file: z.string(),
  id: z.string(),
  /** The run's index in an export without content. It tells apart two runs whose ids and events are otherwise equal. */
  place: z.int().optional(),
  /** The file's own label. No guard ever sees it. */
  success: z.boolean().nullable(),
  /** Figures that a judge or a benchmark gave the run, by name. */
  scores: z.record(z.string(), z.number()).optional(),
  /** The file's figures for the whole run, for where its calls have none. */
  totals: charge.nullable(),
  /** Some costs were worked out from tokens and list prices. */
  hasEstimatedCost: z.boolean(),
  /** The library that wrote its spans, where they show it. */
  recorder: z.string().optional(),
  /** How many of its parts the import did not understand. Absent where there were none. */
  unread: z.int().positive().optional(),
});

export type RunSource = z.infer<typeof runSource>;

export const runHeader = z.object({
  id: z.string(),
  /** Who recorded it. "playground" is Loopscope's own loop, in the app or on the command line. */
  origin: z.enum(["playground", "library", "import", "watch"]),
  /** An open run may get more events. An ended one need not have a terminal record: most imports lack it. */
  status: z.enum(["open", "ended"]),
  /** The run that this one resumes or forks. */
  parentRunId: z.string().nullable(),
  title: z.string(),
  startedAt: z.iso.datetime().nullable(),
  /** A run from the Playground has settings, and any other has a source. */
  settings: runSettings.nullable(),
  source: runSource.optional(),
  /** The user's own word on whether it succeeded. */
  label: z.boolean().optional(),
  collection: z.string().optional(),
  /** The id of its experiment, and the name of its variant there. */
  experiment: z.string().optional(),
  arm: z.string().optional(),
  /** Experiments of 0.2.0 and earlier had no id or record, only a collection and this count of their runs. */
  plannedRuns: z.int().optional(),
});
export type RunHeader = z.infer<typeof runHeader>;

/** A run in a Loopscope file. Version 0.1.0 wrote no origin and no status. */
export const runSchema = runHeader
  .partial({ origin: true, status: true })
  .extend({ events: z.array(runEvent) });
export type Run = RunHeader & { events: readonly RunEvent[] };

export const LIBRARY_FORMAT = "Loopscope library";

/** Gives a run from version 0.1.0 the origin and status that it lacks. */
export function upgradeHeader<Header extends Partial<RunHeader>>(header: Header, hasEnded: boolean) {
  const { source } = header;
  const origin =
    header.origin ?? (!source ? "playground" : source.format === LIBRARY_FORMAT ? "library" : "import");
  return { ...header, origin, status: header.status ?? (hasEnded || origin === "import" ? "ended" : "open") };
}

export function endOf(events: readonly RunEvent[]): EventOf<"run-ended"> | undefined {
  const last = events.at(-1);
  return last?.type === "run-ended" ? last : undefined;
}

/** The user's label; else the file's own for an imported run, and the task's check for any other. */
export function successOf({ label, source, events }: Run): boolean | null {
  return label ?? (source ? source.success : (endOf(events)?.success ?? null));
}

/** Whether someone else's loop made it. Its record may lack steps, tokens or times, and it cannot be run again. */
export function isOutsideRun({ origin }: Pick<RunHeader, "origin">): boolean {
  return origin !== "playground";
}

/** Whether Loopscope's own loop is still making it. An outside run may stay open for good, so nothing waits for it. */
export function isRunning({ origin, status }: RunHeader): boolean {
  return origin === "playground" && status === "open";
}

/** Evidence for an ending that no guard measured. */
export function plainEvidence(sentence: string): Evidence {
  return { calls: [], measured: null, limit: null, sentence };
}

/** The ending of a run whose tab closed before it could record one. */
export function interruptedEnd(last: RunEvent | undefined): EventOf<"run-ended"> {
  return {
    type: "run-ended",
    atMs: last?.atMs ?? 0,
    agent: last?.agent ?? "",
    reason: "cancelled",
    guard: null,
    evidence: plainEvidence("The tab closed before the run ended."),
    answer: NO_ANSWER,
    success: null,
    left: { steps: null, tokens: null, costUsd: null, ms: null },
    state: null,
  };
}

/** The position of the event with which a child run took over from its parent, or 0. */
export function takeoverOf({ events }: Run): number {
  return Math.max(
    0,
    events.findLastIndex((event) => event.type === "leg-started" && event.continues),
  );
}
