/** The loop map's geometry. Positions run from 0 to 1, and `drawLoopMap` lays them out in pixels. */
import { plural } from "../run/words.ts";
import { isIdle, isReflection, type CallEntry, type Entry } from "./entries.ts";
import type { Timeline } from "./timeline.ts";

export interface Dot {
  x: number;
  /** Its call, or in a long run the most telling of those that it stands for. */
  entry: CallEntry;
  /** The tool's place among the run's tools, which picks its shape. */
  shape: number;
  /** 0 for the main agent, and from 1 for sub-agents. */
  lane: number;
  isIdle: boolean;
  /** How much its calls added to the run, from 0 to 1. */
  evidence: number;
}

/** Some calls in a row, by their numbers. */
export interface CallRange {
  first: number;
  last: number;
}

export interface Arc {
  /** It is below 0 where the earlier call is out of view. */
  from: number;
  to: number;
  lane: number;
  call: number;
  how: "same" | "reworded";
  isIdle: boolean;
}

export interface LoopMap {
  /** The names of the sub-agents' lanes. */
  subAgents: string[];
  /** The number of calls in the whole run. */
  calls: number;
  /** The calls in view. */
  range: CallRange;
  dots: Dot[];
  arcs: Arc[];
  reflections: { x: number; entry: Entry }[];
  /** Cumulative cost as a share of the total; empty where it is unknown. */
  cost: { x: number; y: number }[];
  /** The room that each call has. */
  spacing: number;
  callsPerDot: number;
  /** The middle of this call's room. */
  at(call: number): number;
  /** Just after this call: where a stop is drawn. */
  after(call: number): number;
}

/** A short run keeps its dots this close together, and a live one does not rescale at every call. */
const FEWEST_PLACES = 8;

/** More dots than this would overlap. */
const MOST_DOTS = 240;

/** Further sub-agents share the last lane. */
const MOST_LANES = 4;

/** It doubles as a run grows, so the dots of a live run mostly stay as they are. */
export function callsPerDotOf(calls: number): number {
  return 2 ** Math.max(0, Math.ceil(Math.log2(calls / MOST_DOTS)));
}

export function loopMapOf(
  { entries, calls: all, totals }: Timeline,
  range: CallRange = { first: 1, last: all.length },
): LoopMap {
  const skipped = range.first - 1;
  const calls = all.slice(skipped, range.last);
  const callsPerDot = callsPerDotOf(calls.length);
  const places = Math.ceil(calls.length / callsPerDot);
  const spacing = 1 / (Math.max(places * callsPerDot, FEWEST_PLACES) + 0.2);
  const at = (call: number) => (Math.max(0, call - 0.5) - skipped) * spacing;
  const after = (call: number) => at(call + (call < range.last ? 0.5 : 0.7));
  const shapes = placesOf(all.map(({ request }) => request.tool));
  const { subAgents, laneOf } = lanesOf(all);

  const dots = Array.from({ length: places }, (_, place) => place * callsPerDot).flatMap((before) => {
    const stretch = calls.slice(before, before + callsPerDot);
    const x = at(skipped + before + (stretch.length + 1) / 2);
    const evidence = stretch.reduce((sum, entry) => sum + evidenceOf(entry), 0) / stretch.length;
    return [...mostTellingOf(stretch, laneOf)].map(([lane, entry]) => {
      const shape = shapes.get(entry.request.tool) ?? 0;
      return { x, entry, shape, lane, isIdle: isIdle(entry), evidence };
    });
  });
  const arcs = dots.flatMap(({ lane, entry, isIdle: idle }) => {
    const { echo } = entry;
    const { call } = entry.request;
    // Until its result comes, nothing says whether a repeat is healthy.
    return echo && (entry.result || idle)
      ? [{ from: at(echo.of), to: at(call), lane, call, how: echo.how, isIdle: idle }]
      : [];
  });
  const reflections = reflectionsOf(entries, callsPerDot)
    .filter(({ lastCall }) => lastCall >= skipped && lastCall <= range.last)
    .map(({ lastCall, entry }) => ({
      x: at(lastCall + 0.5),
      entry,
    }));

  const totalUsd = totals.costUsd;
  const cost = totalUsd
    ? [
        ...dots.map(({ x, entry }) => ({ x, y: (entry.spentUsd ?? 0) / totalUsd })),
        ...(range.last === all.length ? [{ x: after(all.length), y: 1 }] : []),
      ]
    : [];
  return {
    subAgents,
    calls: all.length,
    range,
    dots,
    arcs,
    reflections,
    cost,
    spacing,
    callsPerDot,
    at,
    after,
  };
}

function lanesOf(calls: readonly CallEntry[]) {
  const subCalls = calls.filter(({ request }) => request.lane !== undefined);
  const agents = new Map(subCalls.map(({ request: { lane, agent } }) => [lane, agent]));
  const lanes = placesOf([...agents.keys()]);
  const subAgents = [...agents.values()];
  if (subAgents.length > MOST_LANES)
    subAgents.splice(MOST_LANES - 1, Infinity, `${subAgents.length - MOST_LANES + 1} more`);
  const laneOf = ({ request }: CallEntry) => Math.min(MOST_LANES, (lanes.get(request.lane) ?? -1) + 1);
  return { subAgents, laneOf };
}

/** One call for each lane. A refusal or a repeat is chosen before others, so that no loop is too short to show. */
function mostTellingOf(stretch: CallEntry[], laneOf: (call: CallEntry) => number): Map<number, CallEntry> {
  const rankOf = (call: CallEntry) =>
    4 * Number(call.result?.status === "refused") + 2 * Number(isIdle(call)) + Number(call.echo !== null);
  const chosen = new Map<number, CallEntry>();
  for (const call of stretch) {
    const rival = chosen.get(laneOf(call));
    if (!rival || rankOf(call) > rankOf(rival)) chosen.set(laneOf(call), call);
  }
  return chosen;
}

/** The reflections, each with the call before it. At most one is drawn beside a dot. */
function reflectionsOf(entries: readonly Entry[], callsPerDot: number) {
  const byDot = new Map<number, { lastCall: number; entry: Entry }>();
  let lastCall = 0;
  for (const entry of entries) {
    if (entry.type === "call") lastCall = entry.request.call;
    if (isReflection(entry)) byDot.set(Math.floor(lastCall / callsPerDot), { lastCall, entry });
  }
  return [...byDot.values()];
}

/** Each distinct value, with its place in order of first appearance. */
function placesOf<Value>(values: Value[]): Map<Value, number> {
  return new Map([...new Set(values)].map((value, place) => [value, place]));
}

function evidenceOf({ seen, sendsAgain }: CallEntry): number {
  if (sendsAgain) return 0;
  if (seen?.gain === "change") return 1;
  return seen?.gain === "evidence" ? seen.novelty : 0;
}

export function describeMap({ calls, modelCalls }: Timeline): string {
  const [repeats, wasted] = [calls.filter(({ echo }) => echo), calls.filter(isIdle)];
  if (calls.length > 0 && calls.every(({ seen }) => seen?.gain === "unknown"))
    return `Loop map of ${plural(calls.length, "call")}. Their results were not recorded, so repeats are unknown.`;
  return `Loop map of ${plural(calls.length, "call")}: ${plural(repeats.length, "repeat")}, ${wasted.length} with nothing new, and ${plural(modelCalls.filter(isReflection).length, "reflection")}.`;
}
