import { align, costCurveOf, differingSettings, letterOf, type AlignedRow } from "../../analysis/compare.ts";
import { describe, markersOf } from "../../analysis/describe.ts";
import { outcomeFactsOf } from "../../analysis/outcome-facts.ts";
import type { Timeline } from "../../analysis/timeline.ts";
import type { Run } from "../../trace/run.ts";
import { formatUsd, plural } from "../../trace/words.ts";
import { judgeRun, type ExportOptions } from "./judged-run.ts";
import { themedPaint as paint } from "./report/colours.ts";
import { html, type Content } from "./report/markup.ts";
import { badge, card, page, table, type Column } from "./report/page.ts";
import { runSection } from "./report/run-section.ts";
import { element, label } from "./report/svg.ts";

const AROUND = { before: 2, after: 12 };
const CHART = { width: 900, height: 220, right: 110, bottom: 200, top: 14 };
const DASHES = [undefined, "7 4", "2 4", "12 3 2 3"];

export function toComparisonReport(whole: readonly Run[], options: ExportOptions): string {
  const judged = whole.map((run, place) => judgeRun(run, options, place));
  const runs = judged.map(({ run }) => run);
  const timelines = judged.map((one) => one.timeline());
  const facts = runs.map((run, place): Record<string, string> => ({
    Run: run.title,
    ...outcomeFactsOf(run, timelines[place] as Timeline),
  }));
  const totals = Object.keys(facts[0] ?? {}).map((name) => ({
    name,
    values: facts.map((one) => one[name] ?? null),
  }));
  const columns: Column<{ name: string; values: (string | null)[] }>[] = [
    { title: "What", holds: "word", cell: ({ name }) => name },
    ...runs.map((_, place) => ({
      title: letterOf(place),
      cell: ({ values }: { values: (string | null)[] }) => values[place] ?? "not recorded",
    })),
  ];
  return page(`${plural(runs.length, "run")} compared`, [
    judged.some(({ isSimulated }) => isSimulated) && html`<p>${badge("simulated")}</p>`,
    card("Outcomes and totals", table(totals, columns)),
    card("Cost after each model call", costChart(timelines)),
    divergence(timelines),
    card("Settings that differ", table(differingSettings(runs), columns)),
    judged.map((one, place) =>
      runSection(
        { ...one, run: { ...one.run, title: `${letterOf(place)}: ${one.run.title}` } },
        letterOf(place),
      ),
    ),
  ]);
}

function costChart(timelines: Timeline[]): Content {
  const curves = timelines.map(costCurveOf);
  const mostUsd = Math.max(...curves.map((costs) => costs.at(-1) ?? 0));
  if (mostUsd === 0) return html`<p>No run's cost is known call by call.</p>`;
  const mostCalls = Math.max(...curves.map(({ length }) => length - 1));
  const x = (calls: number) => Math.round((calls / mostCalls) * (CHART.width - CHART.right));
  const y = (usd: number) => Math.round(CHART.bottom - (usd / mostUsd) * (CHART.bottom - CHART.top));
  const lines = curves.map((costs, place) => {
    const totalUsd = costs.at(-1);
    const points = costs.map((usd, calls) => `${x(calls)},${y(usd)}`).join(" ");
    return (
      totalUsd !== undefined && [
        element("polyline", {
          points,
          fill: "none",
          stroke: paint("accent"),
          "stroke-width": 2,
          "stroke-dasharray": DASHES[place],
        }),
        label(`${letterOf(place)} ${formatUsd(totalUsd)}`, x(costs.length - 1) + 6, y(totalUsd) - 2, {
          fill: paint("text"),
          "font-size": 12,
        }),
      ]
    );
  });
  const axis = label(plural(mostCalls, "model call"), x(mostCalls), CHART.height - 4, {
    fill: paint("muted"),
    "font-size": 11,
    "text-anchor": "end",
  });
  return element(
    "svg",
    {
      viewBox: `0 0 ${CHART.width} ${CHART.height}`,
      role: "img",
      "aria-label": "Each run's cost, call by call",
    },
    [axis, lines],
  );
}

function divergence(timelines: Timeline[]): Content {
  const { rows, divergesAt } = align(timelines);
  if (divergesAt === null) return card("Timelines", html`<p>They make the same calls throughout.</p>`);
  const near = rows.filter(
    ({ call }) => call >= divergesAt - AROUND.before && call < divergesAt + AROUND.after,
  );
  const columns = timelines.map((_, place): Column<AlignedRow> => ({
    title: letterOf(place),
    cell: ({ cells }) =>
      cells[place]?.map(
        (entry) =>
          html`<div>${describe(entry)} ${markersOf(entry).map(({ text, tone }) => badge(text, tone))}</div>`,
      ),
  }));
  return card(
    `They first differ at call ${divergesAt}`,
    table(near, [{ title: "Call", holds: "number", cell: ({ call }) => call }, ...columns], ({ call }) =>
      call === divergesAt ? "stop" : undefined,
    ),
  );
}
