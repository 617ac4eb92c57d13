/** A few runs side by side. */
import { diffArrays } from "diff";
import { stringify } from "safe-stable-stringify";
import type { Run } from "../run/run.ts";
import { formatList } from "../run/words.ts";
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

/** How the runs differ in a row: in the call, in its result, or in that one of them made no such call. */
type Difference = "call" | "result" | "missing";

export interface AlignedRow {
  /** For each run, its call and what follows that before the next. The first row may hold what comes before any. */
  cells: Entry[][];
  calls: (CallEntry | undefined)[];
  difference: Difference | undefined;
}

export interface Alignment {
  rows: AlignedRow[];
  /** The place of the first row that differs. */
  firstDifference: number | undefined;
}

/** Beyond this many edits, runs are lined up by the numbers of their calls. */
const MOST_EDITS = 2000;

/** Lines runs up by their tool calls, so that one extra call does not make all that follow it differ. */
export function align(timelines: readonly Timeline[]): Alignment {
  let table: (CallEntry | undefined)[][] = [];
  for (const [place, { calls }] of timelines.entries()) table = withColumn(table, calls, place);
  const groups = timelines.map(({ entries }) => groupsOf(entries));
  const opening = {
    calls: timelines.map(() => undefined),
    cells: groups.map((one) => one.get(undefined) ?? []),
    difference: undefined,
  };
  const rows = table.map((calls) => ({
    calls,
    cells: calls.map((call, place) => (call && groups[place]?.get(call)) ?? []),
    difference: differenceIn(calls),
  }));
  const all = opening.cells.some((cell) => cell.length > 0) ? [opening, ...rows] : rows;
  const first = all.findIndex(({ difference }) => difference);
  return { rows: all, firstDifference: first < 0 ? undefined : first };
}

/** Equal calls share a row. Between them, the calls that differ are paired in order. */
function withColumn(table: (CallEntry | undefined)[][], calls: CallEntry[], width: number) {
  const [ours, theirs] = [table.map((row) => askedIn(row.find(Boolean))), calls.map(askedIn)];
  const changes = diffArrays(ours, theirs, { maxEditLength: MOST_EDITS }) ?? [];
  const [rows, rest] = [[...table].reverse(), [...calls].reverse()];
  const joined: typeof table = [];
  function take(fromTable: number, fromCalls: number) {
    for (let n = 0; n < Math.max(fromTable, fromCalls); n++)
      joined.push([
        ...((n < fromTable && rows.pop()) || Array.from({ length: width }, () => undefined)),
        n < fromCalls ? rest.pop() : undefined,
      ]);
  }
  let [removed, added] = [0, 0];
  for (const change of changes) {
    if (change.removed) removed += change.count;
    else if (change.added) added += change.count;
    else {
      take(removed, added);
      take(change.count, change.count);
      [removed, added] = [0, 0];
    }
  }
  take(rows.length, rest.length);
  return joined;
}

function groupsOf(entries: Entry[]): Map<CallEntry | undefined, Entry[]> {
  let group: Entry[] = [];
  const groups = new Map<CallEntry | undefined, Entry[]>([[undefined, group]]);
  for (const entry of entries) {
    if (entry.type === "call") groups.set(entry, (group = []));
    group.push(entry);
  }
  return groups;
}

function askedIn(call: CallEntry | undefined): string {
  return stringify([call?.request.tool, call?.request.args]);
}

function differenceIn(calls: (CallEntry | undefined)[]): Difference | undefined {
  const varies = (of: (call: CallEntry | undefined) => unknown) => new Set(calls.map(of)).size > 1;
  if (calls.includes(undefined)) return "missing";
  if (varies(askedIn)) return "call";
  return varies((call) => stringify([call?.result?.status, call?.result?.text])) ? "result" : undefined;
}

/** Where the runs part, in one sentence. */
export function partingOf({ rows, firstDifference }: Alignment): string {
  const row = rows[firstDifference ?? -1];
  if (!row) return "They make the same calls and get the same results";
  const [first] = row.calls.filter((call) => call !== undefined);
  const lettersOf = (test: (call: CallEntry | undefined) => boolean) =>
    formatList(row.calls.flatMap((call, place) => (test(call) ? letterOf(place) : [])));
  const [where, tool] = [`The runs first differ at call ${first?.request.call}`, first?.request.tool];
  if (row.difference === "missing") return `${where}: only ${lettersOf(Boolean)} called ${tool}`;
  if (row.difference === "call")
    return row.calls.every((call) => call?.request.tool === tool)
      ? `${where}: they asked ${tool} for different things`
      : `${where}: they chose different tools`;
  const refused = lettersOf((call) => call?.result?.status === "refused");
  return refused
    ? `${where}: it was refused in ${refused}`
    : `${where}: the same call to ${tool} got a different result`;
}

/** What a run had cost after each of its model calls, from 0; empty where that is unknown. */
export function costCurveOf({ modelCalls, totals }: Timeline): number[] {
  return totals.costUsd === null || modelCalls.length === 0
    ? []
    : [0, ...modelCalls.map(({ spentUsd }) => spentUsd ?? 0)];
}
