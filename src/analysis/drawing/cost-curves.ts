/** What each of a few runs had cost after each of its model calls. */
import { scaleLinear } from "d3-scale";
import { formatUsd, plural } from "../../run/words.ts";
import { costCurveOf, letterOf } from "../compare.ts";
import type { Timeline } from "../timeline.ts";
import { label, path, rect, rounded, type Drawing, type Key, type Look } from "./shapes.ts";

const HEIGHT = 230;
const [LEFT, TOP, BOTTOM] = [56, 10, HEIGHT - 38];
const MOST_TOOLTIPS = 200;

/** Colour means status elsewhere, so the runs differ by dash as well. */
const STROKES: Look[] = [
  { stroke: "accent", strokeWidth: 3 },
  { stroke: "ink", strokeWidth: 2, strokeDasharray: "7 4" },
  { stroke: "accent", strokeWidth: 2, strokeDasharray: "2 4" },
  { stroke: "muted", strokeWidth: 1.2 },
];

export function drawCostCurves(timelines: readonly Timeline[], width: number): Drawing & { keys: Key[] } {
  const all = timelines.map((timeline, place) => ({
    name: letterOf(place),
    costs: costCurveOf(timeline),
    look: STROKES[place] ?? {},
  }));
  const curves = all.filter(({ costs }) => costs.length > 0);
  const keys = all.map(({ name, costs, look }) =>
    costs.length > 0
      ? { words: `${name} ${formatUsd(costs.at(-1) ?? null)}`, sign: path("M-7 0H7", look) }
      : { words: `The cost of ${name} is not known call by call.` },
  );
  const description = "Cost after each model call. The legend gives where each curve ends.";
  if (curves.length === 0) return { shapes: [], height: 0, description, keys };

  const mostCalls = Math.max(...curves.map(({ costs }) => costs.length - 1));
  const mostUsd = Math.max(...curves.map(({ costs }) => costs.at(-1) ?? 0)) || 0.01;
  const right = Math.max(LEFT, width - 16);
  const x = scaleLinear([0, mostCalls], [LEFT, right]);
  const y = scaleLinear([0, mostUsd], [BOTTOM, TOP]).nice(4);

  const every = Math.ceil(mostCalls / MOST_TOOLTIPS);
  const tooltips = Array.from({ length: Math.floor(mostCalls / every) }, (_, place) => {
    const calls = (place + 1) * every;
    const spent = curves.flatMap(({ name, costs: { [calls]: usd } }) =>
      usd === undefined ? [] : `${name} ${formatUsd(usd)}`,
    );
    const column = rect(rounded(x(calls - every / 2)), TOP, rounded(x(every) - LEFT), BOTTOM - TOP, {
      pointerEvents: "all",
    });
    return { tooltip: `After ${plural(calls, "model call")}: ${spent.join(", ")}`, ...column };
  });
  const shapes = [
    ...y
      .ticks(4)
      .flatMap((usd) => [
        path(`M${LEFT} ${rounded(y(usd))}H${right}`, { stroke: "line" }),
        label(y.tickFormat(4, "$f")(usd), LEFT - 6, rounded(y(usd) + 4), { textAnchor: "end" }),
      ]),
    ...x
      .ticks(5)
      .filter(Number.isInteger)
      .map((calls) => label(String(calls), rounded(x(calls)), BOTTOM + 16, { textAnchor: "middle" })),
    label("model calls", right, HEIGHT - 6, { textAnchor: "end" }),
    ...curves.map(({ costs, look }) =>
      path(`M${costs.map((usd, calls) => `${rounded(x(calls))} ${rounded(y(usd))}`).join("L")}`, look),
    ),
    ...tooltips,
  ];
  return { shapes, height: HEIGHT, description, keys };
}
