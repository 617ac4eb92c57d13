import { align, AROUND, letterOf, outcomesOf, partingOf, type AlignedRow } from "../../analysis/compare.ts";
import { describe, markersOf } from "../../analysis/describe.ts";
import { drawCostCurves } from "../../analysis/drawing/cost-curves.ts";
import { differingSettings } from "../../analysis/settings.ts";
import type { Timeline } from "../../analysis/timeline.ts";
import type { Run } from "../../run/run.ts";
import { titleOfRun } from "../../run/title.ts";
import { plural } from "../../run/words.ts";
import { startJudging, type ExportOptions } from "./judged-run.ts";
import { chart, CHART_WIDTH } from "./report/chart.ts";
import { html, type Content } from "./report/markup.ts";
import { badge, card, page, table, type Column } from "./report/page.ts";
import { runSection } from "./report/run-section.ts";

export function toComparisonReport(whole: readonly Run[], options: ExportOptions): string {
  const judged = whole.map(startJudging(options));
  const runs = judged.map(({ run }) => run);
  const read = judged.map((one) => ({ run: one.run, timeline: one.timeline() }));
  const timelines = read.map(({ timeline }) => timeline);
  const totals = [{ name: "Run", values: runs.map(titleOfRun) }, ...outcomesOf(read)];
  const columns: Column<{ name: string; values: (string | null)[] }>[] = [
    { title: "What", holds: "word", cell: ({ name }) => name },
    ...runs.map((_, place) => ({
      title: letterOf(place),
      cell: ({ values }: { values: (string | null)[] }) => values[place] ?? "not recorded",
    })),
  ];
  const curves = drawCostCurves(timelines, CHART_WIDTH);
  return page(`${plural(runs.length, "run")} compared`, [
    judged.some(({ isSimulated }) => isSimulated) && html`<p>${badge("simulated")}</p>`,
    card("Outcomes and totals", table(totals, columns)),
    card("Cost after each model call", chart(curves, curves.keys)),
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

function divergence(timelines: Timeline[]): Content {
  const alignment = align(timelines);
  const { rows, firstDifference: first } = alignment;
  if (first === undefined) return card("Timelines", html`<p>${partingOf(alignment)}.</p>`);
  const near = rows.slice(Math.max(0, first - AROUND.before), first + AROUND.after);
  const columns = timelines.map((_, place): Column<AlignedRow> => ({
    title: letterOf(place),
    cell: ({ cells }) =>
      cells[place]?.map(
        (entry) =>
          html`<div>${describe(entry)} ${markersOf(entry).map(({ text, tone }) => badge(text, tone))}</div>`,
      ),
  }));
  const number: Column<AlignedRow> = {
    title: "Call",
    holds: "number",
    cell: ({ calls }) => calls.find(Boolean)?.request.call,
  };
  return card(
    partingOf(alignment),
    table(near, [number, ...columns], (row) => (row === rows[first] ? "stop" : undefined)),
  );
}
