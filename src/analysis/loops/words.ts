/** Loops in words, the same on screen, in the terminal and in the reports. */
import { patternOf } from "../../engine/guards.ts";
import {
  formatCount,
  formatDuration,
  formatList,
  formatPercent,
  formatTokens,
  formatUsd,
  plural,
} from "../../run/words.ts";
import type { LoopGroup, LoopsSummary } from "./group.ts";
import type { Loop, LoopEnd, Remedy, Waste } from "./loop.ts";

export const END_LABELS: Record<LoopEnd, string> = {
  "got-out": "got out",
  stopped: "stopped",
  "ran-to-end": "ran to the end",
};

export const TARGET_LABELS: Record<Remedy["target"], string> = {
  cause: "Cause",
  prompt: "Prompt",
  policy: "Limit",
};

const MOST_TOOLS = 3;

export function headlineOf({ kind, tools }: Pick<Loop, "kind" | "tools">): string {
  const named = tools.length > MOST_TOOLS ? [...tools.slice(0, MOST_TOOLS - 1), "other tools"] : tools;
  return patternOf(kind).headline(formatList(named));
}

/** "calls 3–41", or for repeated text "after call 2". */
export function spanOf({ firstCall, lastCall, wastedCalls }: Loop): string {
  if (wastedCalls.length > 0) return `calls ${firstCall}–${lastCall}`;
  return lastCall > 0 ? `after call ${lastCall}` : "before any call";
}

/** "calls 3–41, got out" */
export function placeOf(loop: Loop): string {
  return `${spanOf(loop)}, ${END_LABELS[loop.end]}`;
}

function countsOf({ calls, replies = 0 }: Pick<Waste, "calls"> & Partial<Waste>): string {
  const ofReplies = replies === 1 ? "1 reply" : `${formatCount(replies)} replies`;
  if (replies === 0) return plural(calls, "call");
  return calls === 0 ? ofReplies : `${plural(calls, "call")} and ${ofReplies}`;
}

/** One figure: "$1.12", "48k tokens" or "38 calls". */
export function amountIn(unit: LoopsSummary["unit"], waste: LoopsSummary["totals"] | Waste): string {
  if (unit === "costUsd") return formatUsd(waste.costUsd);
  if (unit === "calls") return countsOf(waste);
  return waste.tokens === null ? "unknown" : `${formatTokens(waste.tokens)} tokens`;
}

/** Every figure that is known: "38 calls, 48k tokens, 2 min, about $1.12". */
export function describeWaste(waste: Waste): string {
  const { tokens, elapsedMs, costUsd } = waste;
  return [
    countsOf(waste),
    ...(tokens === null ? [] : [amountIn("tokens", waste)]),
    ...(elapsedMs === null ? [] : [elapsedMs < 1000 ? "under 1 s" : formatDuration(elapsedMs)]),
    costUsd === null ? "cost unknown" : `about ${formatUsd(costUsd)}`,
  ].join(", ");
}

/** "88 runs, and none got out." */
export function groupSentence({ runs, gotOut }: LoopGroup): string {
  if (runs === 1) return `1 run, which ${gotOut === 1 ? "got out" : "did not get out"}.`;
  return `${plural(runs, "run")}, and ${gotOut === 0 ? "none" : gotOut === runs ? "all" : gotOut} got out.`;
}

/** "Loops cost $41.20 of $188.60, in 19 of 240 runs" */
export function summaryHeadline(summary: LoopsSummary): string {
  const { groups, runs, runsWithLoops } = summary;
  if (groups.length === 0) return `No loop was found in ${plural(runs, "run")}`;
  return `${wasteInWords(summary)}, in ${formatCount(runsWithLoops)} of ${plural(runs, "run")}`;
}

function wasteInWords({ unit, waste, totals }: LoopsSummary): string {
  if (unit !== "calls") return `Loops cost ${amountIn(unit, waste)} of ${amountIn(unit, totals)}`;
  if (waste.calls === 0) return `Loops took ${countsOf(waste)}`;
  return `Loops took ${formatCount(waste.calls)} of ${plural(totals.calls, "call")}`;
}

/** What follows the headline, with what is unknown. */
export function summarySentences(summary: LoopsSummary): string[] {
  const { groups, unit, waste, runsWithLoops, gotOut, runsWithoutContent } = summary;
  const topShare =
    ((groups[0]?.waste[unit] ?? 0) + (groups[1]?.waste[unit] ?? 0)) / (waste[unit] || Infinity);
  return [
    runsWithLoops > 0 && `${gotOut ? formatCount(gotOut) : "None"} of those runs got out of the loop.`,
    groups.length > 2 && topShare >= 0.5 && `Two causes make up ${formatPercent(topShare)} of the waste.`,
    unit !== "costUsd" &&
      Boolean(waste.costUsd) &&
      `Some loops have no known cost. The others cost about ${formatUsd(waste.costUsd)}.`,
    runsWithoutContent > 0 &&
      `Content is missing from ${plural(runsWithoutContent, "run")}, so loops there are unknown.`,
  ].filter((sentence) => sentence !== false);
}

/** What there is to copy: the line for the prompt, or the part of a policy file. */
export function additionOf(remedy: Remedy): string | undefined {
  if (remedy.target === "cause") return undefined;
  return remedy.target === "prompt" ? remedy.line : JSON.stringify(remedy.change);
}

/** A whole remedy as plain text. */
export function remedyText(remedy: Remedy): string {
  const [text, addition] = [`${remedy.title} ${remedy.detail}`, additionOf(remedy)];
  const place = (remedy.target === "prompt" && remedy.file) || `the ${remedy.target}`;
  return addition ? `${text} Add to ${place}: ${addition}` : text;
}

/** A remedy as a line of a terminal or a bug report. */
export function remedyLine(remedy: Remedy): string {
  return `${TARGET_LABELS[remedy.target]}: ${remedyText(remedy)}`;
}
