import type { Report } from "../analysis/report.ts";
import { patternOf } from "../engine/guards.ts";
import { formatUsd, plural } from "../run/words.ts";

export type FiledReport = Report & { file: string };

const WORST_SHOWN = 10;

export function summaryLines(runs: FiledReport[], policyName: string): string[] {
  if (runs.length === 0) return ["No runs were read."];
  const stopped = runs.filter(({ stop }) => stop);
  const arePriced = stopped.every(({ stop }) => stop?.savedUsd !== null);
  const usdOf = ({ stop }: Report) => (arePriced && stop?.savedUsd) || 0;
  const worst = stopped.toSorted((a, b) => usdOf(b) - usdOf(a) || callsSaved(b) - callsSaved(a));
  return [
    `${policyName} stops ${stopped.length} of ${plural(runs.length, "run")}.`,
    ...labelLines(runs),
    ...(stopped.length > 0
      ? [`By guard: ${tally(stopped.map(({ stop }) => stop?.guard ?? ""))}.`, savingLine(stopped)]
      : []),
    ...(runs.some(({ untested }) => untested.length > 0)
      ? [`Cannot be tested, by runs: ${tally(runs.flatMap(({ untested }) => untested))}.`]
      : []),
    ...missingContentLines(runs),
    ...(worst.length > 0 ? ["", "The worst runs:", ...worst.slice(0, WORST_SHOWN).flatMap(runLines)] : []),
  ];
}

/** One line for each way to switch capture on. */
export function missingContentLines(runs: { captureAdvice?: string }[]): string[] {
  const counts = new Map<string, number>();
  for (const { captureAdvice } of runs)
    if (captureAdvice) counts.set(captureAdvice, (counts.get(captureAdvice) ?? 0) + 1);
  return [...counts].map(
    ([advice, count]) =>
      `Content is missing from ${plural(count, "run")}, so repeats there are unknown. ${advice}`,
  );
}

function callsSaved({ toolCalls, stop }: Report): number {
  return stop ? toolCalls - stop.toolCall : 0;
}

function tally(names: string[]): string {
  const counts = new Map<string, number>();
  for (const name of names) counts.set(name, (counts.get(name) ?? 0) + 1);
  return [...counts]
    .toSorted(([, a], [, b]) => b - a)
    .map(([name, count]) => `${name} ${count}`)
    .join(", ");
}

function labelLines(runs: Report[]): string[] {
  if (runs.every(({ success }) => success === null)) return [];
  const groups = [
    [true, "succeeded"],
    [false, "failed"],
    [null, "have no label"],
  ] as const;
  return groups.flatMap(([label, words]) => {
    const group = runs.filter(({ success }) => success === label);
    return group.length > 0
      ? [`  ${group.filter(({ stop }) => stop).length} of the ${group.length} that ${words}`]
      : [];
  });
}

function savingLine(stopped: Report[]): string {
  const calls = stopped.reduce((sum, run) => sum + callsSaved(run), 0);
  const known = stopped.flatMap(({ stop }) => stop?.savedUsd ?? []);
  const money =
    known.length === 0
      ? "Their cost is unknown."
      : `That is ${formatUsd(known.reduce((sum, usd) => sum + usd))} in the ${plural(known.length, "run")} whose cost is known.`;
  return `After those stops came ${plural(calls, "tool call")}. ${money} A stop after a refusal or warning is an estimate.`;
}

function runLines({ id, file, success, toolCalls, stop }: FiledReport): string[] {
  if (!stop) return [];
  const label = success === null ? "" : success ? " (succeeded)" : " (failed)";
  const saved = stop.savedUsd === null ? "" : `, with ${formatUsd(stop.savedUsd)} still to spend`;
  return [
    "",
    `  ${id}${label}, in ${file}`,
    `    ${stop.loop ? `${patternOf(stop.loop.kind).label}: ` : ""}${stop.guard} stops it at call ${stop.toolCall} of ${toolCalls}${saved}.`,
    `    ${stop.evidence.sentence}`,
  ];
}
