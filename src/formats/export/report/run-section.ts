import type { Tone } from "../../../analysis/describe.ts";
import { spendingOf, type Spending } from "../../../analysis/spending.ts";
import type { Timeline } from "../../../analysis/timeline.ts";
import { endOf } from "../../../trace/run.ts";
import { clip, formatUsd } from "../../../trace/words.ts";
import type { JudgedRun } from "../judged-run.ts";
import { rowsOf, type Row } from "../rows.ts";
import { ABOUT_STAND_INS, caveatsOf, figuresOf, outcomeOf, settingsOf } from "../summary.ts";
import { themedPaint } from "./colours.ts";
import { drawMap } from "./map-drawing.ts";
import { html, type Content, type Markup } from "./markup.ts";
import { badge, bar, card, facts, figures, table, type Column } from "./page.ts";
import { element } from "./svg.ts";

const MAP_WIDTH = 900;
const MOST_ROWS = 1000;
const ANSWER_CHARS = 4000;

/** With an `anchor` it has a heading of its own. Without one, the page's title is taken to name it. */
export function runSection(judged: JudgedRun, anchor?: string): Markup {
  const timeline = judged.timeline();
  const level = anchor === undefined ? 2 : 3;
  const answer = endOf(judged.run.events)?.answer;
  const hasAnswer = answer?.text && !judged.isWithoutContent;
  const panels = [card("Run", facts(settingsOf(judged)), level), spendingCard(timeline, level)];
  return element("article", { id: anchor }, [
    anchor !== undefined && html`<h2>${judged.run.title}</h2>`,
    outcomeBanner(judged),
    figures(figuresOf(judged, timeline)),
    card("Loop map", mapFigure(judged, timeline), level),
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

export function outcomeBanner(judged: JudgedRun): Markup {
  const { headline, sentence, tone } = outcomeOf(judged);
  return html`<div class="banner" data-tone="${tone}">
    <strong>${headline}</strong> ${caveatsOf(judged).map((caveat) => badge(caveat))}
    <p>${sentence}</p>
  </div>`;
}

export function mapFigure(judged: JudgedRun, timeline = judged.timeline()): Markup {
  const { body, height, description } = drawMap(judged, timeline, MAP_WIDTH, themedPaint);
  const image = element(
    "svg",
    { viewBox: `0 0 ${MAP_WIDTH} ${height}`, role: "img", "aria-label": description },
    body,
  );
  return html`<div class="wide">${image}</div>`;
}

const PURPOSES: [keyof Spending, string, Tone][] = [
  ["work", "Work", "new"],
  ["repeats", "Repeats", "repeat"],
  ["reflection", "Reflection", "reflection"],
  ["forcedAnswer", "Forced answer", "stop"],
  ["faults", "Failed calls", "plain"],
];

function spendingCard(timeline: Timeline, level: 2 | 3): Content {
  const totalUsd = timeline.totals.costUsd;
  if (!totalUsd) return undefined;
  const spending = spendingOf(timeline);
  const bought = table(
    PURPOSES.filter(([purpose]) => spending[purpose] > 0),
    [
      { title: "Spent on", holds: "word", cell: ([, name]) => name },
      { title: "Share", cell: ([purpose, , tone]) => bar(spending[purpose] / totalUsd, tone) },
      { title: "Cost", holds: "number", cell: ([purpose]) => formatUsd(spending[purpose]) },
    ],
  );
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
