import { Legend, Line, LineChart, Tooltip, XAxis, YAxis } from "recharts";
import { costCurveOf, letterOf } from "../../analysis/compare.ts";
import type { Timeline } from "../../analysis/timeline.ts";
import { formatUsd } from "../../trace/words.ts";
import { AXIS, LEGEND, LINE, TOOLTIP } from "../kit/chart-look.ts";
import { Hint } from "../kit/Text.tsx";

/** Colour means status elsewhere, so the runs differ by dash as well. */
const STROKES = [
  { stroke: "var(--color-accent)", strokeWidth: 3 },
  { stroke: "var(--color-ink)", strokeDasharray: "7 4" },
  { stroke: "var(--color-accent)", strokeDasharray: "2 4" },
  { stroke: "var(--color-muted)", strokeWidth: 1.2 },
];

export function CostCurves({ timelines }: { timelines: Timeline[] }) {
  const curves = timelines.map((timeline, place) => ({
    name: letterOf(place),
    costs: costCurveOf(timeline),
    place,
  }));
  const known = curves.filter(({ costs }) => costs.length > 0);
  const unknown = curves.filter(({ costs }) => costs.length === 0).map(({ name }) => name);
  const data = Array.from({ length: Math.max(0, ...known.map(({ costs }) => costs.length)) }, (_, calls) => ({
    calls,
    ...Object.fromEntries(known.map(({ name, costs }) => [name, costs[calls]])),
  }));
  return (
    <>
      {known.length > 0 && (
        <LineChart
          responsive
          width="100%"
          height={250}
          data={data}
          margin={{ top: 6, right: 12 }}
          title="Cost after each model call. The totals table gives where each curve ends."
        >
          <XAxis
            dataKey="calls"
            type="number"
            domain={[0, "dataMax"]}
            allowDecimals={false}
            unit=" model calls"
            {...AXIS}
          />
          <YAxis width={56} tickFormatter={(usd: number) => `$${Number(usd.toPrecision(3))}`} {...AXIS} />
          <Tooltip
            formatter={(usd) => formatUsd(Number(usd))}
            labelFormatter={(calls) => `After model call ${Number(calls)}`}
            {...TOOLTIP}
          />
          <Legend {...LEGEND} />
          {known.map(({ name, place }) => (
            <Line key={name} dataKey={name} {...LINE} {...STROKES[place]} />
          ))}
        </LineChart>
      )}
      {unknown.length > 0 && <Hint>The cost of {unknown.join(" and ")} is not known call by call.</Hint>}
    </>
  );
}
