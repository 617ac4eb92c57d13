/** Every run by its steps and its cost, with the policy's limits as lines. */
import { scaleLog } from "d3-scale";
import type { Policy } from "../../engine/policy.ts";
import { formatUsd, plural } from "../../run/words.ts";
import type { Sample } from "../tune/sample.ts";
import { label, path, rect, rounded, type Drawing, type Key, type Shape } from "./shapes.ts";

const HEIGHT = 320;
const [LEFT, TOP, BOTTOM] = [66, 12, HEIGHT - 26];
const STEP_TICKS = [1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 10_000];

/** The vertical axis is money where most runs have it, and tool calls where they do not. */
const AXES = {
  cost: {
    section: "cost",
    key: "maxUsd",
    need: "costUsd",
    words: "cost",
    lacking: "no known cost",
    least: 0.001,
    limitOf: ({ cost }: Policy) => cost && cost.maxUsd,
    format: formatUsd,
    round: (usd: number) => Number(usd.toPrecision(2)),
  },
  toolCalls: {
    section: "toolCalls",
    key: "max",
    need: "toolCalls",
    words: "tool calls",
    lacking: "no tool calls",
    least: 1,
    limitOf: ({ toolCalls }: Policy) => toolCalls && toolCalls.max,
    format: (calls: number) => plural(calls, "call"),
    round: Math.round,
  },
} as const;

/** In the order that they are drawn, so that what matters most lies on top. */
const MARKS = [
  { success: null, isStopped: false, words: "no label", form: "dot", colour: "muted" },
  { success: false, isStopped: false, words: "failed", form: "cross", colour: "muted" },
  { success: true, isStopped: false, words: "succeeded", form: "dot", colour: "new" },
  { success: null, isStopped: true, words: "stopped", form: "ring", colour: "repeat" },
  { success: false, isStopped: true, words: "failed, stopped", form: "cross", colour: "repeat" },
  { success: true, isStopped: true, words: "good run cut", form: "ring", colour: "stop" },
] as const;

/** A limit's line, and the setting that dragging it changes. */
export interface LimitLine {
  section: "steps" | keyof typeof AXES;
  key: string;
  shapes: Shape[];
  valueAt(x: number, y: number): number;
}

export interface ScatterDrawing extends Drawing {
  /** These go in front of the shapes. */
  limits: LimitLine[];
  keys: Key[];
  note: string;
}

/** Where the runs fall. No policy moves them, so a slider need not work it out again. */
export function layOutScatter(runs: readonly Pick<Sample, "needs" | "success">[], width: number) {
  const isMostlyPriced = runs.filter(({ needs }) => needs.costUsd !== null).length >= runs.length / 2;
  const axis = isMostlyPriced ? AXES.cost : AXES.toolCalls;
  const placed = runs.flatMap(({ needs: { steps, [axis.need]: amount }, success }, place) =>
    steps && amount ? [{ steps, amount, success, place }] : [],
  );

  // The axes follow the runs alone, so that they hold still under a line that is being dragged.
  const most = (key: "steps" | "amount") => placed.reduce((top, one) => Math.max(top, one[key]), 0);
  const least = placed.reduce((low, { amount }) => Math.min(low, amount), 10 * axis.least);
  const stepCounts = [0.8, Math.max(30, most("steps") * 1.6)];
  const amounts = [Math.max(axis.least, least) * 0.8, Math.max(1.5, axis.least * 120, most("amount") * 2)];
  // An integer, like the scale's output, so that a tick clamped to the edge compares equal to it and is dropped.
  const right = Math.max(LEFT, Math.floor(width) - 34);
  const x = scaleLog().domain(stepCounts).rangeRound([LEFT, right]).clamp(true);
  const y = scaleLog().domain(amounts).rangeRound([BOTTOM, TOP]).clamp(true);

  const pixels = new Map<string, number>();
  const dots = placed.map(({ steps, amount, success, place }) => {
    const point = `${x(steps)} ${y(amount)}`;
    if (!pixels.has(point)) pixels.set(point, pixels.size);
    return { place, success, pixel: pixels.get(point) ?? 0 };
  });
  return { axis, x, y, right, dots, points: [...pixels.keys()], unplaced: runs.length - placed.length };
}

/** How far from a mark a pointer may be, in pixels. */
const REACH = 12;

/** The mark nearest to a pointer. If several runs share it, `place` is the index of the run that is drawn on top. */
export function markNear(
  { dots, points }: Layout,
  cuts: ArrayLike<unknown>,
  pointer: { x: number; y: number },
) {
  const near = points
    .map((point, pixel) => {
      const [x = 0, y = 0] = point.split(" ").map(Number);
      return { x, y, pixel, distance: Math.hypot(x - pointer.x, y - pointer.y) };
    })
    .filter(({ distance }) => distance <= REACH);
  const [nearest] = near.toSorted((a, b) => a.distance - b.distance);
  if (!nearest) return undefined;
  const layerOf = ({ place, success }: (typeof dots)[number]) =>
    MARKS.findIndex((mark) => mark.success === success && mark.isStopped === Boolean(cuts[place]));
  const here = dots.filter(({ pixel }) => pixel === nearest.pixel);
  const top = here.reduce((best, dot) => (layerOf(dot) > layerOf(best) ? dot : best));
  return { x: nearest.x, y: nearest.y, place: top.place, runs: here.length };
}

type Layout = ReturnType<typeof layOutScatter>;

/** The runs themselves, which a moving limit need not draw again. `cuts` has a truthy value for each that is cut. */
export function drawRuns(
  { dots, points }: Layout,
  cuts: ArrayLike<unknown>,
): { shapes: Shape[]; keys: Key[] } {
  const groups = MARKS.map((mark) => {
    const counts = new Uint32Array(points.length);
    for (const { place, success, pixel } of dots)
      if (success === mark.success && Boolean(cuts[place]) === mark.isStopped)
        counts[pixel] = (counts[pixel] ?? 0) + 1;
    return { mark, counts };
  }).filter(({ counts }) => counts.some(Boolean));
  return {
    shapes: groups.map(({ mark, counts }) => marks(mark, points, counts)),
    keys: groups.map(({ mark }) => ({ words: mark.words, sign: marks(mark, ["0 0"], [1]) })),
  };
}

export function drawScatter(
  { axis, x, y, right, dots, unplaced }: Layout,
  runs: ReturnType<typeof drawRuns>,
  policy: Policy,
): ScatterDrawing {
  const shapes = [
    ...STEP_TICKS.filter((steps) => x(steps) < right).map((steps) =>
      label(steps === 1 ? "1 step" : String(steps), x(steps), HEIGHT - 8, { textAnchor: "middle" }),
    ),
    ...y
      .ticks()
      .filter((tick) => Number.isInteger(Math.log10(tick)))
      .flatMap((tick) => [
        path(`M${LEFT} ${y(tick)}H${right}`, { stroke: "line" }),
        label(axis.format(tick), LEFT - 6, y(tick) + 4, { textAnchor: "end" }),
      ]),
    ...runs.shapes,
  ];

  const limits: LimitLine[] = [];
  const [stepLimit, amountLimit] = [policy.steps && policy.steps.max, axis.limitOf(policy)];
  const beyond = { fill: "stop", opacity: 0.05, pointerEvents: "none" } as const;
  if (stepLimit) {
    const at = x(stepLimit);
    shapes.push(rect(at, TOP, right - at, BOTTOM - TOP, beyond));
    limits.push({
      section: "steps",
      key: "max",
      shapes: limitLine(`M${at} ${TOP}V${BOTTOM}`, plural(stepLimit, "step"), at, BOTTOM - 18),
      valueAt: (pixel) => Math.max(1, Math.round(x.invert(pixel))),
    });
  }
  if (amountLimit) {
    const at = y(amountLimit);
    shapes.push(rect(LEFT, TOP, right - LEFT, at - TOP, beyond));
    limits.push({
      section: axis.section,
      key: axis.key,
      shapes: limitLine(`M${LEFT} ${at}H${right}`, axis.format(amountLimit), LEFT + 48, at),
      valueAt: (_, pixel) => Math.max(axis.least, axis.round(y.invert(pixel))),
    });
  }

  const leftOut = ` The chart leaves out ${plural(unplaced, "run")} with no steps or ${axis.lacking}.`;
  return {
    shapes,
    limits,
    height: HEIGHT,
    keys: runs.keys,
    description: `${plural(dots.length, "run")} by the steps of their longest turn and their ${axis.words}`,
    note: `Each run is placed by the limits that it needs. A step is one model call. A larger mark is many runs.${unplaced > 0 ? leftOut : ""}`,
  };
}

/** One path for thousands of runs. Those that fall on one pixel are drawn once, and larger. */
function marks({ form, colour }: (typeof MARKS)[number], points: string[], counts: ArrayLike<number>): Shape {
  const outlines = points.map((point, pixel) => {
    const runs = counts[pixel];
    if (!runs) return "";
    const r = rounded((form === "ring" ? 4 : 2.8) + 2.2 * Math.log10(runs));
    return form === "cross"
      ? `M${point}m${-r} ${-r}l${2 * r} ${2 * r}m0 ${-2 * r}l${-2 * r} ${2 * r}`
      : `M${point}m${r} 0a${r} ${r} 0 1 0 ${-2 * r} 0a${r} ${r} 0 1 0 ${2 * r} 0`;
  });
  const look = form === "dot" ? { fill: colour } : { stroke: colour, strokeWidth: 1.5 };
  return path(outlines.join(""), { opacity: 0.8, ...look });
}

function limitLine(d: string, words: string, x: number, y: number): Shape[] {
  return [
    // A wide, unseen line is easier to take hold of.
    path(d, { stroke: "accent", strokeWidth: 16, strokeOpacity: 0 }),
    path(d, { stroke: "accent", strokeWidth: 2 }),
    rect(x - 34, y - 11, 68, 22, { rx: 11, fill: "accent" }),
    label(words, x, y + 4, { fill: "on-accent", fontWeight: 600, textAnchor: "middle" }),
  ];
}
