import { findGuard } from "../engine/guards.ts";
import { eventsOf, type RunEvent } from "../run/events.ts";
import { Pairing } from "../run/pairing.ts";
import { endOf, isOutsideRun, successOf, type Run } from "../run/run.ts";
import { knownTotalsOf, uncountedCallsOf } from "../run/totals.ts";
import type { GuardVerdict, StopReason } from "../run/values.ts";
import {
  formatDuration,
  formatTokenTotal,
  formatUsd,
  lowerFirst,
  plural,
  REASON_HEADLINES,
} from "../run/words.ts";
import { toolsOf } from "./loops/finder.ts";
import { headlineOf } from "./loops/words.ts";
import { wasteIn } from "./spending.ts";
import type { Timeline } from "./timeline.ts";

/** A stop comes "at" a call that it keeps from running, and "after" one that ran. */
export function placeOfStop({ toolCall }: GuardVerdict, refused: readonly number[]): string {
  if (toolCall === 0) return "before any call";
  return `${refused.includes(toolCall) ? "at" : "after"} call ${toolCall}`;
}

/** How a run ended, in one line. A stop is told by its loop, if it has one. */
export function endHeadline(
  { reason, guard }: { reason: StopReason; guard: string | null },
  timeline: Timeline,
): string {
  const { stop } = timeline.recording;
  const loop = stop?.guard === guard && timeline.loopStoppedBy(stop);
  const what = loop
    ? lowerFirst(headlineOf({ kind: loop.pattern.kind, tools: toolsOf(loop) }))
    : findGuard(guard ?? "")?.ending;
  if (!what || reason === "completed") return REASON_HEADLINES[reason];
  const verb = reason === "blocked" || reason === "failed" ? REASON_HEADLINES[reason] : "Stopped";
  return `${verb}${loop && stop.toolCall > 0 ? ` at call ${stop.toolCall}` : ""}: ${what}`;
}

/** What guards that only observed would have done; nothing where they acted, or had nothing to say. */
export function observedOutcomeOf(events: readonly RunEvent[]) {
  const verdicts = eventsOf(events, "guard-fired").flatMap(({ verdict }) =>
    verdict.isObserved ? [verdict] : [],
  );
  if (verdicts.length === 0) return undefined;
  const stop = verdicts.find(({ action }) => action === "stop");
  const refused = Pairing.of(events)
    .calls.filter(({ wouldBeRefused }) => wouldBeRefused)
    .map(({ request }) => request.call);
  const sentences = [
    "The guards only observed, and the run went on.",
    refused.length > 0 && `${plural(refused.length, "call")} would have been refused.`,
    stop && `It would have stopped ${placeOfStop(stop, refused)}: ${stop.evidence.sentence}`,
  ];
  return { stop, refused, sentence: sentences.filter(Boolean).join(" ") };
}

export function observedHeadline({ stop }: { stop: GuardVerdict | undefined }, timeline: Timeline): string {
  return stop ? `Would have been stopped: ${timeline.nameOfStop(stop)}` : "Would not have been stopped";
}

/** A run's outcome and totals in words, under the same names for every run. */
export function outcomeFactsOf(run: Run, timeline: Timeline): Record<string, string> {
  const { totals } = timeline;
  const end = endOf(run.events);
  const observed = observedOutcomeOf(run.events);
  const success = successOf(run);
  const { inputTokens, outputTokens, costUsd } = knownTotalsOf(run, totals);
  const tokens = inputTokens === null ? null : inputTokens + (outputTokens ?? 0);
  const isUnknown = (figure: number) => isOutsideRun(run) && figure === 0;
  return {
    Outcome: end
      ? endHeadline(end, timeline)
      : observed
        ? observedHeadline(observed, timeline)
        : "not recorded",
    Answer: end?.answer.kind ?? "not recorded",
    Succeeded: success === null ? "no label" : success ? "yes" : "no",
    Steps: isUnknown(totals.steps) ? "unknown" : String(totals.steps),
    "Tool calls": `${totals.toolCalls}, ${wasteIn(run, timeline)?.calls ?? "an unknown number"} wasted in loops, ${totals.refusals} refused`,
    Tokens: formatTokenTotal(tokens, uncountedCallsOf(run)),
    Cost: `${formatUsd(costUsd)}${run.source?.hasEstimatedCost && costUsd !== null ? ", estimated" : ""}`,
    Time: isUnknown(totals.elapsedMs) ? "unknown" : formatDuration(totals.elapsedMs),
  };
}
