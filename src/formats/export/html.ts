import { runLoopsOf } from "../../analysis/loops/find.ts";
import { summariseLoops } from "../../analysis/loops/group.ts";
import { successOf } from "../../run/run.ts";
import { knownTotalsOf } from "../../run/totals.ts";
import { formatCount, formatUsd, plural } from "../../run/words.ts";
import type { JudgedRun } from "./judged-run.ts";
import { loopGroupsCard, type AnchoredRun } from "./report/loops.ts";
import { html, Markup } from "./report/markup.ts";
import {
  badge,
  card,
  figures,
  page,
  PAGE_END,
  pageStart,
  table,
  type Column,
  type Figure,
} from "./report/page.ts";
import { runSection } from "./report/run-section.ts";
import { caveatsOf, labelOf, outcomeOf } from "./summary.ts";
import { Holdback, type Writer } from "./writer.ts";

const HTML_FILE = { extension: "html", mediaType: "text/html" };

/** A large report has its overview and index at the end, since they are known only then. */
export function htmlWriter(mostChars: number): Writer<JudgedRun> {
  const sections = new Holdback(mostChars);
  const entries: Entry[] = [];
  const runs: AnchoredRun[] = [];
  let first: JudgedRun | undefined;
  return {
    add(judged) {
      const [timeline, anchor] = [judged.timeline(), anchorOf(entries.length)];
      const found = runLoopsOf(judged.run, timeline);
      const section = runSection(judged, anchor, timeline, found.loops);
      entries.push(entryOf(judged));
      runs.push({ anchor, ...found });
      first ??= judged;
      const wasLarge = sections.isLarge;
      const ready = sections.pass([html`${section}`.text]);
      return sections.isLarge && !wasLarge ? [pageStart("Runs"), ...ready] : ready;
    },
    end() {
      const causes = loopGroupsCard(summariseLoops(runs));
      const index = html`${figures(overviewOf(entries))}${causes}${card("Runs", table(entries, INDEX))}`;
      if (sections.isLarge) return { text: index.text + PAGE_END, ...HTML_FILE };
      const text =
        first && entries.length === 1
          ? page(first.run.title, runSection(first))
          : page(plural(entries.length, "run"), [index, new Markup(sections.held.join(""))]);
      return { text, ...HTML_FILE };
    },
  };
}

/** What the overview and the index need of a run, so that its events can be let go. */
function entryOf(judged: JudgedRun) {
  const { run, stop, isSimulated } = judged;
  const { headline, tone } = outcomeOf(judged);
  return {
    ...knownTotalsOf(run),
    title: run.title,
    success: successOf(run),
    outcome: [badge(headline, tone), html`<small>${caveatsOf(judged).join(", ")}</small>`],
    hasEstimatedCost: run.source?.hasEstimatedCost,
    isSimulated,
    stop,
  };
}

type Entry = ReturnType<typeof entryOf>;

function anchorOf(place: number): string {
  return `run-${place + 1}`;
}

function overviewOf(runs: readonly Entry[]): Figure[] {
  const costs = runs.flatMap(({ costUsd }) => costUsd ?? []);
  const sum = (values: number[]) => values.reduce((total, value) => total + value, 0);
  const some = (test: (run: Entry) => unknown, words: string) => (runs.some(test) ? [words] : []);
  const costNotes = [
    ...(costs.length > 0 && costs.length < runs.length ? [`in ${plural(costs.length, "priced run")}`] : []),
    ...some(({ isSimulated }) => isSimulated, "includes simulated runs"),
    ...some(({ hasEstimatedCost }) => hasEstimatedCost, "includes estimates"),
  ];
  const stops = runs.flatMap(({ stop }) => (stop && !stop.isObserved ? [stop] : []));
  const replayed = stops.filter(({ isReplayed }) => isReplayed).length;
  return [
    ["Stopped by a guard", String(stops.length), replayed > 0 ? `${replayed} in replay` : undefined],
    ["Tool calls", formatCount(sum(runs.map(({ toolCalls }) => toolCalls)))],
    ["Cost", formatUsd(costs.length > 0 ? sum(costs) : null), costNotes.join(", ")],
  ];
}

const INDEX: Column<Entry>[] = [
  {
    title: "Run",
    holds: "prose",
    cell: ({ title }, place) => html`<a href="#${anchorOf(place)}">${title}</a>`,
  },
  { title: "Outcome", cell: ({ outcome }) => outcome },
  { title: "Success", holds: "word", cell: ({ success }) => labelOf(success) },
  { title: "Calls", holds: "number", cell: ({ toolCalls }) => formatCount(toolCalls) },
  { title: "Cost", holds: "number", cell: ({ costUsd }) => formatUsd(costUsd) },
];
