/** The loop map's geometry. Positions run from 0 to 1, and `plotOf` lays them out in pixels for any renderer. */
import { plural } from "../trace/words.ts";
import { isWasted, type CallEntry, type Entry, type Timeline } from "./timeline.ts";

export interface Dot {
  x: number;
  entry: CallEntry;
  /** The tool's place among the run's tools, which picks its shape. */
  shape: number;
  /** 0 for the main agent, and from 1 for sub-agents. */
  lane: number;
  isWasted: boolean;
  /** How much it added to the run, from 0 to 1. */
  evidence: number;
}

export interface Arc {
  from: number;
  to: number;
  lane: number;
  call: number;
  how: "same" | "reworded";
  isWasted: boolean;
}

export interface LoopMap {
  /** The names of the sub-agents' lanes. */
  subAgents: string[];
  calls: number;
  dots: Dot[];
  arcs: Arc[];
  reflections: { x: number; entry: Entry }[];
  /** Cumulative cost as a share of the total; empty where it is unknown. */
  cost: { x: number; y: number }[];
  /** The room that each call has. */
  spacing: number;
  /** Just after this call: where a stop is drawn. */
  after(call: number): number;
}

/** A short run keeps its dots this close together, and a live one does not rescale at every call. */
const FEWEST_PLACES = 8;

/** No screen has room for more. A longer run is drawn from an even sample of its calls. */
const MOST_DOTS = 1000;

/** Further sub-agents share the last lane. */
const MOST_LANES = 4;

export function loopMapOf({ entries, calls, totals }: Timeline): LoopMap {
  const spacing = 1 / (Math.max(calls.length, FEWEST_PLACES) + 0.2);
  const xOf = (call: number) => Math.max(0, call - 0.5) * spacing;
  const after = (call: number) => xOf(call + (call < calls.length ? 0.5 : 0.7));
  const shapes = placesOf(calls.map(({ request }) => request.tool));
  const subCalls = calls.flatMap(({ request }) => (request.lane === undefined ? [] : [request]));
  const lanes = placesOf(subCalls.map(({ lane }) => lane));
  const subAgents = [...new Map(subCalls.map(({ lane, agent }) => [lane, agent])).values()];
  if (subAgents.length > MOST_LANES)
    subAgents.splice(MOST_LANES - 1, Infinity, `${subAgents.length - MOST_LANES + 1} more`);

  const every = Math.ceil(calls.length / MOST_DOTS);
  const dots = calls
    .filter((_, place) => place % every === 0)
    .map((entry) => ({
      x: xOf(entry.request.call),
      entry,
      shape: shapes.get(entry.request.tool) ?? 0,
      lane: Math.min(MOST_LANES, (lanes.get(entry.request.lane) ?? -1) + 1),
      isWasted: isWasted(entry),
      evidence: evidenceOf(entry),
    }));
  const arcs = dots.flatMap(({ x, lane, entry: { echo, request }, isWasted: wasted }) =>
    echo ? [{ from: xOf(echo.of), to: x, lane, call: request.call, how: echo.how, isWasted: wasted }] : [],
  );

  const reflections: LoopMap["reflections"] = [];
  let lastCall = 0;
  for (const entry of entries) {
    if (entry.type === "call") lastCall = entry.request.call;
    if (entry.type === "model" && entry.request.purpose === "reflection")
      reflections.push({ x: xOf(lastCall + 0.5), entry });
  }

  const totalUsd = totals.costUsd;
  const cost = totalUsd
    ? [
        ...dots.map(({ x, entry }) => ({ x, y: (entry.spentUsd ?? 0) / totalUsd })),
        { x: after(calls.length), y: 1 },
      ]
    : [];
  return { subAgents, calls: calls.length, dots, arcs, reflections, cost, spacing, after };
}

/** Each distinct value, with its place in order of first appearance. */
function placesOf<Value>(values: Value[]): Map<Value, number> {
  return new Map([...new Set(values)].map((value, place) => [value, place]));
}

function evidenceOf({ seen }: CallEntry): number {
  if (seen?.gain === "change") return 1;
  return seen?.gain === "evidence" ? seen.novelty : 0;
}

export function describeMap({ calls }: Timeline, { reflections }: LoopMap): string {
  const [repeats, wasted] = [calls.filter(({ echo }) => echo), calls.filter(isWasted)];
  return `Loop map of ${plural(calls.length, "call")}: ${plural(repeats.length, "repeat")}, ${wasted.length} with nothing new, and ${plural(reflections.length, "reflection")}.`;
}
