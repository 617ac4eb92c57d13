/** The loop map and its legend as SVG elements. */
import { DIAMOND, plotOf, toolShape, type Plot } from "../../../analysis/loop-map-plot.ts";
import { loopMapOf, describeMap, type LoopMap } from "../../../analysis/loop-map.ts";
import type { Timeline } from "../../../analysis/timeline.ts";
import { endOf } from "../../../trace/run.ts";
import { knownTotalsOf } from "../../../trace/totals.ts";
import { clip, formatUsd } from "../../../trace/words.ts";
import type { JudgedRun } from "../judged-run.ts";
import type { Colour, Paint } from "./colours.ts";
import { legendOf } from "./map-legend.ts";
import { html, type Markup } from "./markup.ts";
import { arc, element, label, line, shape } from "./svg.ts";

export interface Drawing {
  body: Markup;
  height: number;
  description: string;
}

interface Sheet {
  map: LoopMap;
  plot: Plot;
  paint: Paint;
}

export function drawMap(judged: JudgedRun, timeline: Timeline, width: number, paint: Paint): Drawing {
  const map = loopMapOf(timeline);
  const sheet = { map, plot: plotOf(map, width), paint };
  const top = sheet.plot.height + 26;
  const legend = legendOf(timeline, { top, width }, paint);
  const layers = [
    axes(sheet),
    arcs(sheet),
    calls(sheet),
    cost(sheet, judged),
    cuts(sheet, judged),
    legend.body,
  ];
  return {
    body: html`<g font-size="11" fill="${paint("muted")}">${layers}</g>`,
    height: legend.bottom,
    description: describeMap(timeline),
  };
}

function axes({ map, plot: { y, px, numbers }, paint }: Sheet): Markup[] {
  const lanes = ["Calls", ...map.subAgents.map((name) => `↳ ${clip(name, 11)}`)];
  return [
    ...lanes.flatMap((name, place) => [
      label(name, 0, y.lane(place) + 4),
      line([px(0), y.lane(place)], [px(1), y.lane(place)], { stroke: paint("line") }),
    ]),
    ...numbers.map(({ call, x }) => label(String(call), x, y.numbers, { "text-anchor": "middle" })),
    label("New evidence", 0, y.evidence - 2),
    label("Cost", 0, y.cost - 4),
  ];
}

function arcs({ map, plot, paint }: Sheet): Markup {
  const paths = map.arcs.map((one) =>
    arc(plot.arcPath(one), paint(one.isWasted ? "repeat" : "muted"), one.how),
  );
  const [strokeWidth, opacity] = plot.isDense ? [0.7, 0.6] : [1.6, 1];
  return html`<g stroke-width="${strokeWidth}" stroke-opacity="${opacity}">${paths}</g>`;
}

function calls({ map, plot, paint }: Sheet): Markup[] {
  const { y, px, radius, reflectionRadius } = plot;
  const dots = map.dots.flatMap((dot) => {
    const isRefused = dot.entry.result?.status === "refused";
    const colour = paint(dot.isWasted ? "repeat" : isRefused ? "stop" : "ink");
    const look = isRefused ? { fill: paint("surface"), stroke: colour } : { fill: colour };
    return [
      shape(toolShape(dot.shape), [px(dot.x), y.lane(dot.lane)], radius, look),
      element("rect", { ...plot.evidenceBar(dot), fill: paint(dot.evidence > 0 ? "new" : "line-strong") }),
    ];
  });
  const reflections = map.reflections.map(({ x }) =>
    shape(DIAMOND, [px(x), y.lane(0)], reflectionRadius, { fill: paint("reflection") }),
  );
  return [...dots, ...reflections];
}

function cost({ plot: { cost: curve, px, y }, paint }: Sheet, { run }: JudgedRun): Markup[] {
  const total = formatUsd(knownTotalsOf(run).costUsd);
  if (!curve) return [label(total, px(0), y.cost - 4)];
  return [
    element("polygon", { points: curve.area, fill: paint("accent-wash") }),
    element("polyline", { points: curve.line, fill: "none", stroke: paint("accent"), "stroke-width": 2 }),
    label(total, curve.total.x, curve.total.y),
  ];
}

function cuts({ map, plot: { px, y }, paint }: Sheet, { run, stop }: JudgedRun): Markup[] {
  function cut(call: number, words: string, [stroke, fill]: [Colour, Colour], dashes?: string): Markup[] {
    const x = px(map.after(call));
    return [
      line([x, 2], [x, y.cost], { stroke: paint(stroke), "stroke-width": 2, "stroke-dasharray": dashes }),
      label(words, x - 5, 10, { fill: paint(fill), "font-weight": 600, "text-anchor": "end" }),
    ];
  }
  if (stop?.isReplayed) return cut(stop.toolCall, "would stop", ["accent", "accent"], "5 3");
  const end = endOf(run.events);
  return end && end.reason !== "completed" ? cut(map.calls, "stopped", ["stop", "stop-text"]) : [];
}
