/** A few runs side by side. */
import { stringify } from "safe-stable-stringify";
import type { Run } from "../run/run.ts";
import type { CallEntry, Entry } from "./entries.ts";
import { outcomeFactsOf } from "./outcome-facts.ts";
import type { Timeline } from "./timeline.ts";

export const MOST_COMPARED = 4;

/** How many rows are shown on each side of the first difference. */
export const AROUND = { before: 2, after: 12 };

export function letterOf(place: number): string {
  return String.fromCodePoint("A".charCodeAt(0) + place);
}

/** Each fact about how a run ended, with every run's value. */
export function outcomesOf(runs: readonly { run: Run; timeline: Timeline }[]) {
  const facts = runs.map(({ run, timeline }) => outcomeFactsOf(run, timeline));
  return Object.keys(facts[0] ?? {}).map((name) => ({ name, values: facts.map((one) => one[name] ?? "") }));
}

export interface AlignedRow {
  /** The tool call of this number, with what follows it before the next. Row 0 is what comes before any. */
  call: number;
  cells: Entry[][];
}

export interface Alignment {
  rows: AlignedRow[];
  /** The first call that is not the same in all of them, or that one of them never made. */
  divergesAt: number | null;
}

/** Lines runs up by their tool calls, since one of them may reflect or retry where another does not. */
export function align(timelines: readonly Timeline[]): Alignment {
  const columns = timelines.map(({ entries }) => {
    const cells: Entry[][] = [[]];
    for (const entry of entries) {
      if (entry.type === "call") cells.push([]);
      cells.at(-1)?.push(entry);
    }
    return cells;
  });
  const length = Math.max(...columns.map((cells) => cells.length));
  const rows = Array.from({ length }, (_, call) => ({
    call,
    cells: columns.map((cells) => cells[call] ?? []),
  }));
  const diverging = rows.find(
    ({ call }) => new Set(timelines.map(({ calls }) => identityOf(calls[call - 1]))).size > 1,
  );
  return {
    rows: rows.filter(({ cells }) => cells.some((cell) => cell.length > 0)),
    divergesAt: diverging?.call ?? null,
  };
}

function identityOf(entry: CallEntry | undefined): string | undefined {
  return entry && stringify([entry.request.tool, entry.request.args, entry.result?.status]);
}

/** What a run had cost after each of its model calls, from 0; empty where that is unknown. */
export function costCurveOf({ modelCalls, totals }: Timeline): number[] {
  return totals.costUsd === null || modelCalls.length === 0
    ? []
    : [0, ...modelCalls.map(({ spentUsd }) => spentUsd ?? 0)];
}
