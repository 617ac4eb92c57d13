/** The loop map in pixels. */
import { eventsOf } from "../../run/events.ts";
import { endOf, isOutsideRun, type Run } from "../../run/run.ts";
import { knownTotalsOf } from "../../run/totals.ts";
import { clip, formatUsd } from "../../run/words.ts";
import { describeMap, loopMapOf, type Arc, type CallRange, type LoopMap } from "../loop-map.ts";
import type { Timeline } from "../timeline.ts";
import { BAND, drawBand, placeBands, type Band } from "./bands.ts";
import {
  arc,
  DIAMOND,
  label,
  marker,
  path,
  rect,
  rounded,
  toolShape,
  type Drawing,
  type Look,
  type Shape,
} from "./shapes.ts";

const HEIGHT = { lowestArc: 14, evidence: 26, cost: 48, costUnderBands: 30 };
const MARGIN = { left: 88, right: 58, top: 14 };
const NUMBER_WIDTH = 32;
const NUMBER_STEPS = [1, 2, 5, 10, 25, 50, 100, 250, 500, 1000, 2500, 5000, 10_000, 25_000];

export interface LoopMapDrawing extends Drawing {
  /** The index of the entry that is drawn nearest to `x`. */
  entryAt(x: number): number | undefined;
  /** What goes behind the map to point out the entry with this index. */
  highlight(index: number): Shape[];
  /** Where the bands in view are, each with its place among those given. */
  bands: { place: number; box: { left: number; top: number; width: number; height: number } }[];
  /** What goes behind the map to point out the calls of the band at this place. */
  highlightBand(place: number): Shape[];
}

export interface MapOptions {
  /** The last call before a replayed policy would have stopped the run. */
  wouldStopAt?: number;
  /** The calls to show, where the map is zoomed. */
  range?: CallRange;
  /** With these, even with none, the map has a row for loops. */
  bands?: readonly Band[];
  /** For a short screen: low arcs, and no rows for evidence and cost. */
  isCompact?: boolean;
}

export function drawLoopMap(
  run: Run,
  timeline: Timeline,
  width: number,
  { wouldStopAt = observedStopOf(run), range, bands, isCompact = false }: MapOptions = {},
): LoopMapDrawing {
  // The Playground keeps the room for arcs, so that its map does not jump at the first repeat.
  const hasArcs = !isOutsideRun(run) || timeline.calls.some(({ echo }) => echo);
  const plot = plotOf(loopMapOf(timeline, range), width, bands, hasArcs, isCompact);
  const { map, px, y } = plot;
  const showsEnd = map.range.last === map.calls;
  const end = showsEnd ? endOf(run.events) : undefined;
  const isInView = (call: number) => call >= map.range.first - 1 && call <= map.range.last;
  const costUsd = showsEnd ? knownTotalsOf(run, timeline.totals).costUsd : map.dots.at(-1)?.entry.spentUsd;
  return {
    shapes: [
      ...axes(plot),
      ...map.arcs.map((one) =>
        repeat(plot, one, plot.slot < 12 ? { strokeWidth: 0.7, strokeOpacity: 0.6 } : {}),
      ),
      ...calls(plot),
      ...(bands ? [label("Loops", 0, y.bands + 13)] : []),
      ...plot.bands.flatMap((band) => drawBand(band, y.bands)),
      ...(isCompact
        ? []
        : [
            ...evidence(plot),
            ...cost(plot, formatUsd(showsEnd || map.cost.length > 0 ? (costUsd ?? null) : null)),
          ]),
      ...(end && end.reason !== "completed" ? cut(plot, map.calls, "stopped") : []),
      ...cause(plot, end?.guard),
      ...(wouldStopAt === undefined || !isInView(wouldStopAt) ? [] : cut(plot, wouldStopAt, "would stop")),
    ],
    height: y.cost + 4,
    description: describeMap(timeline),

    entryAt(pixel) {
      const distance = ({ x }: { x: number }) => Math.abs(px(x) - pixel);
      return [...map.dots, ...map.reflections].toSorted((a, b) => distance(a) - distance(b))[0]?.entry.index;
    },

    highlight(index) {
      const call = timeline.calls.findLast((entry) => entry.index === index)?.request.call;
      const x = call ? map.at(call) : map.reflections.find(({ entry }) => entry.index === index)?.x;
      if (x === undefined || x < 0 || x > 1) return [];
      return [
        rect(px(x) - 12, y.lane(0) - 13, 24, y.evidence - y.lane(0) + 18, { rx: 6, fill: "accent-wash" }),
        ...map.arcs.filter((one) => one.call === call).map((one) => repeat(plot, one, { strokeWidth: 2.8 })),
      ];
    },

    bands: plot.bands.map(({ place, row, left, right }) => ({
      place,
      box: { left, top: y.bands + row * BAND.pitch, width: right - left, height: BAND.height },
    })),

    highlightBand(place) {
      const bar = plot.bands.find((band) => band.place === place)?.bar;
      const look = { rx: 4, fill: "repeat-wash", fillOpacity: 0.55 } as const;
      return bar ? [rect(bar.left, 4, bar.right - bar.left, y.evidence, look)] : [];
    },
  };
}

/** A run that was only observed went on past its stop. */
function observedStopOf({ events }: Run): number | undefined {
  return eventsOf(events, "guard-fired").find(
    ({ verdict }) => verdict.action === "stop" && verdict.isObserved,
  )?.verdict.toolCall;
}

type Plot = ReturnType<typeof plotOf>;

function plotOf(
  map: LoopMap,
  width: number,
  given: readonly Band[] | undefined,
  hasArcs: boolean,
  isCompact: boolean,
) {
  const span = Math.max(0, width - MARGIN.left - MARGIN.right);
  const lane = (place: number) => (isCompact ? 50 : hasArcs ? 90 : 38) + 30 * place;
  const lastLane = lane(map.subAgents.length);
  const slot = map.spacing * map.callsPerDot * span;
  /** From a position on the map to pixels. */
  const px = (x: number) => rounded(MARGIN.left + x * span);
  const bands = placeBands(
    (given ?? []).map(({ name, firstCall, lastCall }) => ({
      name,
      left: px(map.at(firstCall - 0.45)),
      right: px(map.at(lastCall + 0.45)),
    })),
    { left: px(0), right: px(1) },
  );
  const bandRows = bands.reduce((most, { row }) => Math.max(most, row + 1), given ? 1 : 0);
  const foot = lastLane + (isCompact ? 27 : 62) + bandRows * BAND.pitch;
  // The cost curve makes room for the first row of bands, so that the timeline loses none.
  const costHeight = given ? HEIGHT.costUnderBands : HEIGHT.cost;
  return {
    map,
    px,
    bands,
    costHeight,
    y: {
      lane,
      numbers: lastLane + 24,
      bands: lastLane + 31,
      evidence: foot,
      cost: isCompact ? foot : foot + 12 + costHeight,
    },
    /** The room that each dot has. */
    slot,
    radius: rounded(Math.max(1.5, Math.min(7, slot * 0.3))),
    longestArc: map.arcs.reduce(
      (most, { from, to }) => Math.max(most, to - Math.max(0, from)),
      6 * map.spacing,
    ),
  };
}

function axes({ map, px, y, slot }: Plot): Shape[] {
  const fits = (step: number) => (step * slot) / map.callsPerDot >= NUMBER_WIDTH + 2 * String(step).length;
  const every = NUMBER_STEPS.find(fits) ?? 50_000;
  return [
    ...["Calls", ...map.subAgents.map((name) => `↳ ${clip(name, 11)}`)].flatMap((name, place) => [
      label(name, 0, y.lane(place) + 4),
      path(`M${px(0)} ${y.lane(place)}H${px(1)}`, { stroke: "line" }),
    ]),
    ...Array.from({ length: Math.floor(map.range.last / every) }, (_, place) => (place + 1) * every)
      .filter((call) => call >= map.range.first)
      .filter((call) => px(map.after(map.range.last)) - px(map.at(call)) > NUMBER_WIDTH / 3)
      .map((call) => label(String(call), px(map.at(call)), y.numbers, { textAnchor: "middle" })),
  ];
}

function repeat(
  { px, y, radius, longestArc }: Plot,
  { from, to, lane, how, isIdle }: Arc,
  look: Look,
): Shape {
  const base = rounded(y.lane(lane) - radius);
  const headroom = lane === 0 ? base - MARGIN.top - HEIGHT.lowestArc : 0;
  const height = rounded(HEIGHT.lowestArc + (headroom * (to - Math.max(0, from))) / longestArc);
  // An arc from a call that is out of view comes in from the edge, at its highest.
  const opening =
    from < 0
      ? `M${px(0)} ${rounded(base - height)}A${rounded(px(to) - px(0))}`
      : `M${px(from)} ${base}A${rounded((px(to) - px(from)) / 2)}`;
  return arc(`${opening} ${height} 0 0 1 ${px(to)} ${base}`, how, isIdle, look);
}

function calls({ map, px, y, slot, radius }: Plot): Shape[] {
  const reflectionRadius = rounded(Math.min(radius, Math.max(2, slot * 0.2)));
  return [
    ...map.dots.map(({ x, lane, shape, entry, isIdle }) => {
      const isRefused = entry.result?.status === "refused";
      const colour = isIdle ? "repeat" : isRefused ? "stop" : "ink";
      return marker(toolShape(shape), [px(x), y.lane(lane)], radius, colour, isRefused);
    }),
    ...map.reflections.map(({ x }) => marker(DIAMOND, [px(x), y.lane(0)], reflectionRadius, "reflection")),
  ];
}

function evidence({ map, px, y, slot }: Plot): Shape[] {
  const width = rounded(Math.max(1.5, Math.min(28, slot * 0.6)));
  const bars = map.dots.map(({ x, evidence: share }) => {
    const height = share > 0 ? rounded(Math.max(4, share * HEIGHT.evidence)) : 1.5;
    return rect(rounded(px(x) - width / 2), rounded(y.evidence - height), width, height, {
      rx: Math.min(2, width / 4),
      fill: share > 0 ? "new" : "line-strong",
    });
  });
  return [label("New evidence", 0, y.evidence - 2), ...bars];
}

function cost({ map, px, costHeight, y: { cost: bottom } }: Plot, total: string): Shape[] {
  const [first, last] = [map.cost[0], map.cost.at(-1)];
  const name = label("Cost", 0, bottom - 4);
  if (!first || !last) return [name, label(total, px(0), bottom - 4)];
  const curve = `M${map.cost.map(({ x, y }) => `${px(x)} ${rounded(bottom - y * costHeight)}`).join("L")}`;
  return [
    name,
    path(`${curve}V${bottom}H${px(first.x)}Z`, { fill: "accent-wash" }),
    path(curve, { stroke: "accent", strokeWidth: 2, strokeLinejoin: "round" }),
    label(total, px(last.x) + 6, rounded(bottom - last.y * costHeight + 4)),
  ];
}

/** These loops repeat no call, so no arc shows why the run was stopped. */
const UNSEEN_CAUSES = new Map([
  ["textLoop", "text loop"],
  ["delegation", "too deep"],
]);

function cause({ map, px }: Plot, guard: string | null | undefined): Shape[] {
  const words = guard && UNSEEN_CAUSES.get(guard);
  return words ? [label(words, px(map.after(map.calls)), 24, CUTS.stopped.text)] : [];
}

/** The two labels hang on opposite sides, so that both can be read where the lines meet. */
const CUTS = {
  stopped: { line: { stroke: "stop" }, text: { fill: "stop-text", dx: 5 } },
  "would stop": {
    line: { stroke: "accent", strokeDasharray: "5 3" },
    text: { fill: "accent", dx: -5, textAnchor: "end" },
  },
} as const;

function cut({ map, px, y }: Plot, call: number, words: keyof typeof CUTS): Shape[] {
  const x = px(map.after(call));
  const { line, text } = CUTS[words];
  return [
    path(`M${x} 2V${y.cost}`, { strokeWidth: 2, ...line }),
    label(words, x, 10, { fontWeight: 600, ...text }),
  ];
}
