import type { Tone } from "../../../analysis/describe.ts";
import { drawLoopMap } from "../../../analysis/drawing/loop-map-drawing.ts";
import { keysOf } from "../../../analysis/drawing/loop-map-legend.ts";
import type { Drawing } from "../../../analysis/drawing/shapes.ts";
import { loopsOf } from "../../../analysis/loops/find.ts";
import { spentSlicesOf } from "../../../analysis/spending.ts";
import type { Timeline } from "../../../analysis/timeline.ts";
import { endOf } from "../../../run/run.ts";
import { clip, formatUsd } from "../../../run/words.ts";
import type { JudgedRun } from "../judged-run.ts";
import { rowsOf, type Row } from "../rows.ts";
import { ABOUT_STAND_INS, caveatsOf, figuresOf, outcomeOf, settingsOf } from "../summary.ts";
import { chart, CHART_WIDTH } from "./chart.ts";
import { runLoopsCard } from "./loops.ts";
import { html, type Content, type Markup } from "./markup.ts";
import { badge, bar, card, facts, figures, table, type Column } from "./page.ts";
import { element } from "./svg.ts";

const MOST_ROWS = 1000;
const ANSWER_CHARS = 4000;

/** With an `anchor` it has a heading of its own. Without one, the page's title is taken to name it. */
export function runSection(
  judged: JudgedRun,
  anchor?: string,
  timeline = judged.timeline(),
  loops = loopsOf(judged.run, timeline),
): Markup {
  const level = anchor === undefined ? 2 : 3;
  const answer = endOf(judged.run.events)?.answer;
  const hasAnswer = answer?.text && !judged.isWithoutContent;
  const panels = [card("Run", facts(settingsOf(judged)), level), spendingCard(timeline, level)];
  return element("article", { id: anchor }, [
    anchor !== undefined && html`<h2>${judged.run.title}</h2>`,
    outcomeBanner(judged),
    figures(figuresOf(judged, timeline)),
    card("Loop map", chart(drawJudged(judged, timeline, CHART_WIDTH), keysOf(timeline)), level),
    runLoopsCard(loops, level),
    html`<div class="pair">${panels}</div>`,
    hasAnswer &&
      card(`${answer.kind} answer`, element("blockquote", {}, clip(answer.text ?? "", ANSWER_CHARS)), level),
    card(
      "Timeline",
      [
        judged.isWithoutContent && html`<small>${ABOUT_STAND_INS}</small>`,
        table(rowsOf(judged, timeline, MOST_ROWS), TIMELINE, toneOf),
      ],
      level,
    ),
  ]);
}

function outcomeBanner(judged: JudgedRun): Markup {
  const { headline, sentence, tone } = outcomeOf(judged);
  return html`<div class="banner" data-tone="${tone}">
    <strong>${headline}</strong> ${caveatsOf(judged).map((caveat) => badge(caveat))}
    <p>${sentence}</p>
  </div>`;
}

export function drawJudged({ run, stop }: JudgedRun, timeline: Timeline, width: number): Drawing {
  return drawLoopMap(run, timeline, width, { wouldStopAt: stop?.isReplayed ? stop.toolCall : undefined });
}

function spendingCard(timeline: Timeline, level: 2 | 3): Content {
  const totalUsd = timeline.totals.costUsd;
  if (!totalUsd) return undefined;
  const bought = table(spentSlicesOf(timeline), [
    { title: "Spent on", holds: "word", cell: ({ label }) => label },
    { title: "Share", cell: ({ usd, tone }) => bar(usd / totalUsd, tone) },
    { title: "Cost", holds: "number", cell: ({ usd }) => formatUsd(usd) },
  ]);
  return card("Cost", bought, level);
}

const TIMELINE: Column<Row>[] = [
  { title: "Call", holds: "number", cell: ({ call, kind }) => (kind === "fold" ? "⋯" : call) },
  {
    title: "What happened",
    holds: "prose",
    cell: ({ kind, line, result }) => [
      kind === "call" ? html`<code>${line}</code>` : line,
      result && html`<small>${result}</small>`,
    ],
  },
  { title: "Marks", cell: ({ markers }) => markers.map(({ text, tone }) => badge(text, tone)) },
  { title: "Tokens", holds: "number", cell: ({ tokens }) => tokens },
  { title: "Cost", holds: "number", cell: ({ cost }) => cost },
];

function toneOf({ kind, markers }: Row): Tone | undefined {
  if (kind === "stop") return "stop";
  return markers.some(({ tone }) => tone === "reflection") ? "reflection" : undefined;
}
