/** The loop map in pixels, the same on screen and in exports. */
import type { Arc, Dot, LoopMap } from "./loop-map.ts";

/** Outlines of radius 1. The diamond is kept for reflections. */
const TOOL_SHAPES = [
  "M1 0A1 1 0 0 0 -1 0A1 1 0 0 0 1 0Z",
  "M-.88-.88H.88V.88H-.88Z",
  "M0-1.1L1.1 .85H-1.1Z",
  "M-1.05 0L-.52-.92H.52L1.05 0L.52 .92H-.52Z",
  "M0 1.1L1.1-.85H-1.1Z",
];
export const DIAMOND = "M0-1L1 0L0 1L-1 0Z";

export function toolShape(place: number): string {
  return TOOL_SHAPES[place % TOOL_SHAPES.length] ?? DIAMOND;
}

const HEIGHT = { lowestArc: 14, evidence: 26, cost: 48 };
const MARGIN = { left: 88, right: 50 };
const NUMBER_WIDTH = 32;
const NUMBER_STEPS = [1, 2, 5, 10, 25, 50, 100, 250, 500, 1000, 2500, 5000, 10_000, 25_000];

/** Heights in pixels, from the top. */
function rowsFor(subAgents: number) {
  const lane = (place: number) => 90 + 30 * place;
  const last = lane(subAgents);
  return { top: 18, lane, numbers: last + 24, evidence: last + 62, cost: last + 122 };
}

function rounded(pixels: number): number {
  return Math.round(pixels * 100) / 100;
}

export type Plot = ReturnType<typeof plotOf>;

export function plotOf(map: LoopMap, width: number) {
  const span = Math.max(0, width - MARGIN.left - MARGIN.right);
  const y = rowsFor(map.subAgents.length);
  const px = (x: number) => rounded(MARGIN.left + x * span);
  const slot = map.spacing * map.callsPerDot * span;
  const radius = rounded(Math.max(1.5, Math.min(7, slot * 0.3)));
  const barWidth = rounded(Math.max(1.5, Math.min(28, slot * 0.6)));
  const longest = map.arcs.reduce((most, { from, to }) => Math.max(most, to - from), 6 * map.spacing);
  const tallest = y.lane(0) - radius - y.top + 4 - HEIGHT.lowestArc;

  return {
    y,
    height: y.cost + 4,
    /** From a position on the map to pixels. */
    px,
    radius,
    reflectionRadius: rounded(Math.min(radius, Math.max(2, slot * 0.2))),
    /** The arcs lie so close that they need a finer line. */
    isDense: slot < 12,
    numbers: numbersOf(map, px, map.spacing * span),
    cost: costCurveOf(map, px, y.cost),

    arcPath({ from, to, lane }: Arc): string {
      const base = rounded(y.lane(lane) - radius);
      const height = HEIGHT.lowestArc + (lane === 0 ? (tallest * (to - from)) / longest : 0);
      return `M${px(from)} ${base}A${rounded((px(to) - px(from)) / 2)} ${rounded(height)} 0 0 1 ${px(to)} ${base}`;
    },

    evidenceBar({ x, evidence }: Dot) {
      const height = evidence > 0 ? rounded(Math.max(4, evidence * HEIGHT.evidence)) : 1.5;
      const [left, top] = [rounded(px(x) - barWidth / 2), rounded(y.evidence - height)];
      return { x: left, y: top, width: barWidth, height, rx: Math.min(2, barWidth / 4) };
    },
  };
}

function numbersOf(map: LoopMap, px: (x: number) => number, slot: number) {
  const { calls } = map;
  const every = NUMBER_STEPS.find((step) => step * slot >= NUMBER_WIDTH + 2 * String(step).length) ?? 50_000;
  return Array.from({ length: Math.floor(calls / every) }, (_, place) => (place + 1) * every)
    .map((call) => ({ call, x: px(map.at(call)) }))
    .filter(({ x }) => px(map.after(calls)) - x > NUMBER_WIDTH / 3);
}

/** The points of the line and of the area under it, and where its total goes. */
function costCurveOf({ cost }: LoopMap, px: (x: number) => number, bottom: number) {
  const [first, last] = [cost[0], cost.at(-1)];
  if (!first || !last) return undefined;
  const line = cost.map(({ x, y }) => `${px(x)},${rounded(bottom - y * HEIGHT.cost)}`).join(" ");
  return {
    line,
    area: `${px(first.x)},${bottom} ${line} ${px(last.x)},${bottom}`,
    total: { x: px(last.x) + 6, y: bottom - HEIGHT.cost + 4 },
  };
}
