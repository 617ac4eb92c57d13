/** The timeline as rows of text. */
import { chargesOf, describe, markersOf, type Marker } from "../../analysis/describe.ts";
import type { Entry } from "../../analysis/entries.ts";
import { foldRepeats, type Fold } from "../../analysis/folds.ts";
import type { Timeline } from "../../analysis/timeline.ts";
import { guardLabel } from "../../engine/names.ts";
import type { Run } from "../../run/run.ts";
import { clip, nameCalls, plural } from "../../run/words.ts";
import type { JudgedRun, PlacedVerdict } from "./judged-run.ts";
import { oneLine } from "./summary.ts";

export interface Row {
  call?: number;
  line: string;
  result?: string;
  markers: Marker[];
  tokens?: string;
  cost?: string;
  kind: Entry["type"] | "fold";
}

const RESULT_CHARS = 160;

/** The timeline with its long repeats folded. Past `most` rows, its middle is left out. */
export function rowsOf({ run, verdicts }: JudgedRun, timeline: Timeline, most: number): Row[] {
  const { entries } = timeline;
  const replayed = verdicts.filter(({ isReplayed }) => isReplayed);
  const wouldBe = markersByCall(replayed, run);
  const stop = replayed.find(({ action }) => action === "stop");
  // A fold must not hide where the run would have stopped.
  const cut = stop ? stopPlace(entries, stop) : entries.length;
  const rowsFor = (some: Entry[]) =>
    foldRepeats(some, new Set()).map((row) => (row.type === "fold" ? foldRow(row) : entryRow(row, wouldBe)));
  const [before, after] = [rowsFor(entries.slice(0, cut)), rowsFor(entries.slice(cut))];
  const rows = [...before, ...(stop ? [stopRow(stop, timeline)] : []), ...after];
  if (rows.length <= most) return rows;
  const gap: Row = { kind: "fold", line: `${plural(rows.length - most, "row")} left out.`, markers: [] };
  return [...rows.slice(0, most / 2), gap, ...rows.slice(-most / 2)];
}

function markersByCall(replayed: PlacedVerdict[], { events }: Run): Map<number, Marker[]> {
  const markers = new Map<number, Marker[]>();
  for (const { guard, action, toolCall, index } of replayed) {
    if (action !== "refuse" && action !== "warn") continue;
    const judged = events[index];
    const call = judged?.type === "tool-returned" ? judged.call : toolCall;
    markers.set(call, [
      ...(markers.get(call) ?? []),
      { text: `${guardLabel(guard)} would ${action}`, tone: "repeat" },
    ]);
  }
  return markers;
}

function stopPlace(entries: Entry[], { index }: PlacedVerdict): number {
  return (
    entries.findLastIndex(
      (entry) => entry.index < index || (entry.index === index && entry.type === "call"),
    ) + 1
  );
}

function stopRow(stop: PlacedVerdict, timeline: Timeline): Row {
  return {
    kind: "stop",
    line: oneLine(stop.evidence.sentence),
    markers: [{ text: `would stop here: ${timeline.nameOfStop(stop)}`, tone: "stop" }],
  };
}

function entryRow(entry: Entry, wouldBe: Map<number, Marker[]>): Row {
  const row = {
    kind: entry.type,
    line: oneLine(describe(entry)),
    markers: markersOf(entry),
    ...chargesOf([entry]),
  };
  if (entry.type !== "call") return row;
  const { call } = entry.request;
  const result = oneLine(clip(entry.result?.text ?? "", RESULT_CHARS));
  return { ...row, call, result, markers: [...row.markers, ...(wouldBe.get(call) ?? [])] };
}

function foldRow({ entries }: Fold): Row {
  const calls = entries.flatMap((entry) => (entry.type === "call" ? [entry.request.call] : []));
  return {
    kind: "fold",
    line: calls.length > 0 ? `${nameCalls(calls)} go on in the same way.` : "It goes on in the same way.",
    markers: [{ text: `${calls.length || entries.length} more`, tone: "repeat" }],
    ...chargesOf(entries),
  };
}
