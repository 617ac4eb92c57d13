import { eventsOf, type RunEvent } from "./events.ts";
import { isOutsideRun, type Run } from "./run.ts";
import type { Charge, Usage } from "./values.ts";

export interface Totals {
  steps: number;
  modelCalls: number;
  /** Every call that the guards saw, refused ones included. */
  toolCalls: number;
  refusals: number;
  inputTokens: number;
  outputTokens: number;
  costUsd: number | null;
  elapsedMs: number;
}

export const NO_TOTALS: Totals = {
  steps: 0,
  modelCalls: 0,
  toolCalls: 0,
  refusals: 0,
  inputTokens: 0,
  outputTokens: 0,
  costUsd: 0,
  elapsedMs: 0,
};

export function tokensOf(usage: Usage | null): number {
  return usage ? usage.inputTokens + usage.outputTokens : 0;
}

/** One unknown figure makes the sum unknown. */
export function addKnown(a: number | null, b: number | null): number | null {
  return a === null || b === null ? null : a + b;
}

export function chargeOf(event: RunEvent): Charge | null {
  return event.type === "model-replied" || event.type === "model-failed" ? event.charge : null;
}

export function addToTotals(totals: Totals, event: RunEvent): Totals {
  const charge = chargeOf(event);
  const replied = event.type === "model-replied";
  return {
    steps: totals.steps + Number(replied && event.purpose === "step"),
    modelCalls: totals.modelCalls + Number(replied),
    toolCalls: totals.toolCalls + Number(event.type === "tool-requested"),
    refusals: totals.refusals + Number(event.type === "tool-returned" && event.status === "refused"),
    inputTokens: totals.inputTokens + (charge?.usage?.inputTokens ?? 0),
    outputTokens: totals.outputTokens + (charge?.usage?.outputTokens ?? 0),
    costUsd: charge ? addKnown(totals.costUsd, charge.costUsd) : totals.costUsd,
    elapsedMs: event.atMs,
  };
}

export function totalsOf(events: readonly RunEvent[]): Totals {
  return events.reduce(addToTotals, NO_TOTALS);
}

/** A run's totals with `null` for what an imported file does not say. Tokens are summed over the calls that have them. */
export function knownTotalsOf(run: Run, totals = totalsOf(run.events)) {
  const { events, source } = run;
  const { toolCalls, modelCalls } = totals;
  const hasUsage = !isOutsideRun(run) || events.some((event) => chargeOf(event)?.usage);
  const usage = hasUsage ? totals : source?.totals?.usage;
  const hasNoReplies = isOutsideRun(run) && modelCalls === 0;
  return {
    modelCalls: hasNoReplies && toolCalls > 0 ? null : modelCalls,
    toolCalls,
    inputTokens: usage?.inputTokens ?? null,
    outputTokens: usage?.outputTokens ?? null,
    costUsd: (hasNoReplies ? null : totals.costUsd) ?? source?.totals?.costUsd ?? null,
  };
}

/** The model calls that a token total leaves out, since the trace has no count for them. */
export function uncountedCallsOf({ events }: Pick<Run, "events">): number {
  const replies = eventsOf(events, "model-replied");
  const uncounted = replies.filter(({ charge }) => !charge.usage).length;
  // Where no call has a count, the total is the file's own or unknown.
  return uncounted < replies.length ? uncounted : 0;
}
