import { drawRuns, drawScatter, layOutScatter } from "../../analysis/drawing/scatter.ts";
import { figuresOf, listCutRuns, type CutRun } from "../../analysis/tune/figures.ts";
import type { Insight } from "../../analysis/tune/findings.ts";
import type { Recommendation } from "../../analysis/tune/recommend.ts";
import type { Point } from "../../analysis/tune/sample.ts";
import type { Cut, Score } from "../../analysis/tune/score.ts";
import { guardLabel } from "../../engine/names.ts";
import { toPolicyFile } from "../../engine/policy-file.ts";
import type { PolicyChoice } from "../../engine/presets.ts";
import { formatCount, formatPercent, formatUsd, plural } from "../../run/words.ts";
import { chart, CHART_WIDTH } from "./report/chart.ts";
import { html, type Content, type Markup } from "./report/markup.ts";
import { badge, bar, card, figures, page, table, type Column } from "./report/page.ts";
import { element } from "./report/svg.ts";
import { labelOf } from "./summary.ts";

export interface TuneResult {
  title: string;
  choice: PolicyChoice;
  samples: readonly Point[];
  /** One for each sample. */
  cuts: readonly (Cut | null)[];
  score: Score;
  findings: readonly Insight[];
  recommendation?: Recommendation;
}

const MOST_STOPPED = 200;

export function toTuneReport({
  title,
  choice,
  samples,
  cuts,
  score,
  findings,
  recommendation,
}: TuneResult): string {
  const cutRuns = listCutRuns(samples, cuts);
  const simulated = samples.filter(({ isSimulated }) => isSimulated).length;
  const said = findings.map(({ headline, detail }) => html`<p><strong>${headline}</strong> ${detail}</p>`);
  const advice = [
    said.length > 0 && card("Findings", said),
    recommendation && card("Recommended", recommended(recommendation, choice)),
  ];
  return page(title, [
    html`<p>
      One policy, replayed over ${plural(score.runs, "run")}. Savings are estimates: an agent that is refused
      or warned may act otherwise than it did. ${simulated > 0 && badge(`${simulated} simulated`)}
    </p>`,
    figures(figuresOf(score).map(({ title: name, value, note }) => [name, value, note])),
    card("Every run", scatter(samples, cuts, choice)),
    html`<div class="pair">
      ${card("Policy", policyText(choice))}${card("Stops by guard", shares(score))}
    </div>`,
    html`<div class="pair">${advice}</div>`,
    card(cutRuns.heading, stoppedRuns(cutRuns.runs, score)),
  ]);
}

function scatter(
  samples: TuneResult["samples"],
  cuts: TuneResult["cuts"],
  { policy }: PolicyChoice,
): Content {
  const layout = layOutScatter(samples, CHART_WIDTH);
  const { limits, keys, note, ...drawing } = drawScatter(layout, drawRuns(layout, cuts), policy);
  const shapes = [...drawing.shapes, ...limits.flatMap((limit) => limit.shapes)];
  return [chart({ ...drawing, shapes }, keys), element("small", {}, `${drawing.description}. ${note}`)];
}

/** A policy file with a line for each guard. */
function policyText(choice: PolicyChoice): Markup {
  const lines = Object.entries(toPolicyFile(choice)).map(
    ([key, value]) => `  "${key}": ${JSON.stringify(value, null, 1).replace(/\n\s*/g, " ")}`,
  );
  return element("pre", {}, `{\n${lines.join(",\n")}\n}`);
}

function recommended({ policy, evidence }: Recommendation, { preset }: PolicyChoice): Content {
  return [html`<p>${evidence.join(" ")}</p>`, policyText({ preset, policy })];
}

function shares({ stopsByGuard, stopped }: Score): Markup {
  if (stopped === 0) return html`<p>No guard stops a run.</p>`;
  return table(
    Object.entries(stopsByGuard).toSorted(([, a], [, b]) => b - a),
    [
      { title: "Guard", holds: "word", cell: ([guard]) => guardLabel(guard) },
      { title: "Of all stops", cell: ([, stops]) => bar(stops / stopped, "repeat") },
      { title: "Runs", holds: "number", cell: ([, stops]) => formatCount(stops) },
      { title: "Share", holds: "number", cell: ([, stops]) => formatPercent(stops / stopped) },
    ],
  );
}

const LABEL: Column<CutRun> = {
  title: "Label",
  holds: "word",
  cell: ({ point: { success } }) => badge(labelOf(success), success ? "new" : "plain"),
};

function stoppedRuns(stopped: CutRun[], { successes, failures }: Score): Content {
  if (stopped.length === 0) return html`<p>None.</p>`;
  const more = stopped.length - MOST_STOPPED;
  return [
    table(stopped.slice(0, MOST_STOPPED), [
      { title: "Run", holds: "prose", cell: ({ point }) => point.title },
      ...(successes + failures > 0 ? [LABEL] : []),
      { title: "Guard", holds: "word", cell: ({ cut }) => guardLabel(cut.guard) },
      { title: "Evidence", holds: "prose", cell: ({ cut }) => cut.sentence },
      {
        title: "At call",
        holds: "number",
        cell: ({ point, cut }) => `${cut.toolCall} of ${point.toolCalls}`,
      },
      { title: "Saved", holds: "number", cell: ({ cut }) => formatUsd(cut.savedUsd) },
    ]),
    more > 0 && html`<p><small>And ${plural(more, "more run")}.</small></p>`,
  ];
}
