/** A run in words, the same in the report, the image and Markdown. */
import { adviceFor } from "../../analysis/advice.ts";
import { lacksContent, missingContentSentence } from "../../analysis/content.ts";
import type { Tone } from "../../analysis/describe.ts";
import { endHeadline, observedHeadline, observedOutcomeOf } from "../../analysis/outcome-facts.ts";
import { describeSetting } from "../../analysis/settings.ts";
import { wasteIn } from "../../analysis/spending.ts";
import type { Timeline } from "../../analysis/timeline.ts";
import { guardLabel, presetLabel } from "../../engine/names.ts";
import { eventsOf } from "../../run/events.ts";
import { endOf, successOf, type Run } from "../../run/run.ts";
import { knownTotalsOf, uncountedCallsOf } from "../../run/totals.ts";
import { formatCount, formatDuration, formatTokenTotal, formatUsd } from "../../run/words.ts";
import { policyNameOf, type JudgedRun } from "./judged-run.ts";
import { modelNameOf } from "./parts.ts";

/** Control characters could steer a terminal or reorder the text around them. */
export function oneLine(text: string): string {
  return text.replace(/[\s\p{Cc}\p{Bidi_Control}]+/gu, " ").trim();
}

export const ABOUT_STAND_INS =
  "Arguments and results are numbered stand-ins, which are equal where the real ones were.";

export function modelsOf({ events }: Run): string {
  return [...new Set(eventsOf(events, "leg-started").flatMap(({ model }) => modelNameOf(model) ?? []))].join(
    ", ",
  );
}

export interface Outcome {
  headline: string;
  sentence: string;
  tone: Tone;
}

export function outcomeOf(judged: JudgedRun): Outcome {
  const { run, isReplayed, stop, savedUsd, tested, untested } = judged;
  const end = endOf(run.events);
  if (end) {
    const tone = end.reason === "completed" ? "new" : end.reason === "cancelled" ? "plain" : "stop";
    const sentences = [end.evidence.sentence, adviceFor(run, judged.timeline())];
    return {
      headline: endHeadline(end, judged.timeline()),
      sentence: sentences.filter(Boolean).join(" "),
      tone,
    };
  }
  const observed = observedOutcomeOf(run.events);
  if (observed) {
    const headline = observedHeadline(observed, judged.timeline());
    return { headline, sentence: observed.sentence, tone: stop ? "repeat" : "plain" };
  }
  if (!isReplayed) return { headline: "Unfinished", sentence: "The run had not ended.", tone: "plain" };

  const under = `Replayed under the ${policyNameOf(judged)} policy`;
  if (!stop) {
    const gaps =
      untested.length > 0 ? ` These could not be tested: ${untested.map(guardLabel).join(", ")}.` : "";
    const advice = lacksContent(run, judged.timeline().recording)
      ? ` ${missingContentSentence(run.source)}`
      : "";
    return {
      headline: tested.length === 0 && untested.length > 0 ? "Cannot be tested" : "Would not be stopped",
      sentence: `${under}, no guard stops it.${gaps}${advice}`,
      tone: "plain",
    };
  }
  const saving = savedUsd ? ` The run went on to spend ${formatUsd(savedUsd)}.` : "";
  return {
    headline: `Would be stopped: ${judged.timeline().nameOfStop(stop)}`,
    sentence: `${under}${stop.isEstimate ? ", as an estimate" : ""}: ${stop.evidence.sentence}${saving}`,
    tone: "repeat",
  };
}

/** What a reader must know before trusting the figures. */
export function caveatsOf({ run, isSimulated, isReplayed, isWithoutContent }: JudgedRun): string[] {
  const legs = eventsOf(run.events, "leg-started");
  const isFree = !isSimulated && legs.some(({ model }) => !model.billed && model.priceBasis !== "");
  const isEstimated =
    run.source?.hasEstimatedCost || eventsOf(run.events, "model-replied").some((one) => one.estimated);
  return [
    isSimulated && "simulated",
    isFree && "not billed",
    isEstimated && "cost estimated",
    isReplayed && "verdicts replayed",
    isWithoutContent && "content left out",
    Boolean(run.source?.unread) && "not all understood",
  ].filter((caveat) => caveat !== false);
}

export function labelOf(success: boolean | null): string {
  return success === null ? "no label" : success ? "succeeded" : "failed";
}

export type Fact = [name: string, value: string];

export function figuresOf(judged: JudgedRun, timeline: Timeline): Fact[] {
  const { run } = judged;
  const { totals } = timeline;
  const { modelCalls, toolCalls, inputTokens, outputTokens, costUsd } = knownTotalsOf(run, totals);
  const count = (value: number | null) => (value === null ? "unknown" : formatCount(value));
  const tokens = (value: number | null) => formatTokenTotal(value, uncountedCallsOf(run));
  return [
    ["Cost", formatUsd(costUsd)],
    ["Steps", count(modelCalls && totals.steps)],
    ["Tool calls", count(toolCalls)],
    ["Wasted calls", count(wasteIn(run, timeline)?.calls ?? null)],
    ["Tokens in", tokens(inputTokens)],
    ["Tokens out", tokens(outputTokens)],
    ["Time", run.startedAt === null ? "unknown" : formatDuration(totals.elapsedMs)],
  ];
}

export function settingsOf(judged: JudgedRun): Fact[] {
  const { run, id } = judged;
  const { settings, source, startedAt } = run;
  const end = endOf(run.events);
  const changes = Object.entries(settings?.changes ?? {}).map(([path, to]) => describeSetting(path, to));
  const facts: [string, string | undefined][] = [
    ["Run", id],
    ["Started", startedAt?.replace(/T(\d\d:\d\d).*/, " $1 UTC")],
    ["Scenario", settings ? `${settings.scenario}, seed ${settings.seed}` : undefined],
    ["Imported from", source && [source.file, source.format].filter(Boolean).join(", ")],
    ["Model", modelsOf(run)],
    ["Prices", run.events.find((event) => event.type === "leg-started")?.model.priceBasis],
    ["Policy", settings ? [presetLabel(settings.preset), ...changes].join("; ") : policyNameOf(judged)],
    [
      "Answer",
      end && end.answer.kind + (end.answer.kind === "final" && !end.answer.checked ? ", unchecked" : ""),
    ],
    ["Success", labelOf(successOf(run))],
  ];
  return facts.flatMap(([name, value]): Fact[] => (value ? [[name, oneLine(value)]] : []));
}
