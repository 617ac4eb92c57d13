import { endOf, successOf, type Run } from "../trace/run.ts";
import { knownTotalsOf } from "../trace/totals.ts";
import { formatDuration, formatTokens, formatUsd, REASON_HEADLINES } from "../trace/words.ts";
import { isWasted, type Timeline } from "./timeline.ts";

/** A run's outcome and totals in words, under the same names for every run. */
export function outcomeFactsOf(run: Run, { totals, calls }: Timeline): Record<string, string> {
  const end = endOf(run.events);
  const success = successOf(run);
  const { inputTokens, outputTokens, costUsd } = knownTotalsOf(run, totals);
  const isUnknown = (figure: number) => run.source !== undefined && figure === 0;
  return {
    Outcome: end ? `${REASON_HEADLINES[end.reason]}${end.guard ? `, by ${end.guard}` : ""}` : "not recorded",
    Answer: end?.answer.kind ?? "not recorded",
    Succeeded: success === null ? "no label" : success ? "yes" : "no",
    Steps: isUnknown(totals.steps) ? "unknown" : String(totals.steps),
    "Tool calls": `${totals.toolCalls}, ${calls.filter(isWasted).length} with nothing new, ${totals.refusals} refused`,
    Tokens: inputTokens === null ? "unknown" : formatTokens(inputTokens + (outputTokens ?? 0)),
    Cost: `${formatUsd(costUsd)}${run.source?.hasEstimatedCost && costUsd !== null ? ", estimated" : ""}`,
    Time: isUnknown(totals.elapsedMs) ? "unknown" : formatDuration(totals.elapsedMs),
  };
}
