import type { LoopGroup, LoopsSummary, Member } from "../../../analysis/loops/group.ts";
import type { Loop, Remedy, RunLoops } from "../../../analysis/loops/loop.ts";
import { worstFirst } from "../../../analysis/loops/waste.ts";
import * as words from "../../../analysis/loops/words.ts";
import { patternOf } from "../../../engine/guards.ts";
import { plural } from "../../../run/words.ts";
import { html, type Content, type Markup } from "./markup.ts";
import { badge, card, facts } from "./page.ts";

export type AnchoredRun = RunLoops & { anchor: string };

const SHOWN = { loops: 10, runs: 5 };

/** The loops of one run, the dearest first. */
export function runLoopsCard(loops: readonly Loop[], level: 2 | 3): Content {
  if (loops.length === 0) return undefined;
  const blocks = worstFirst(loops)
    .slice(0, SHOWN.loops)
    .map((loop) => block(loop, `${loop.sentence} (${words.placeOf(loop)})`));
  return card("Loops", [blocks, more(loops.length - SHOWN.loops, "smaller loop")], level);
}

/** The loops of many runs, by cause. */
export function loopGroupsCard(summary: LoopsSummary<AnchoredRun>): Content {
  const { groups } = summary;
  if (groups.length === 0) return undefined;
  return card("Loops by cause", [
    html`<p>
      <strong>${words.summaryHeadline(summary)}.</strong> ${words.summarySentences(summary).join(" ")}
    </p>`,
    groups.slice(0, SHOWN.loops).map(groupBlock),
    more(groups.length - SHOWN.loops, "smaller group"),
  ]);
}

function groupBlock(group: LoopGroup<AnchoredRun>): Markup {
  const { members } = group;
  const runs = [members.slice(0, SHOWN.runs).map(link), more(members.length - SHOWN.runs, "more loop")];
  return block(group, words.groupSentence(group), [["Runs", runs]]);
}

function link({ run, loop }: Member<AnchoredRun>): Markup {
  return html`<div><a href="#${run.anchor}">${run.title}</a> <small>${words.placeOf(loop)}</small></div>`;
}

function block(loop: Loop | LoopGroup, sentence: string, others: [string, Content][] = []): Markup {
  const { kind, cause, waste, remedies } = loop;
  return html`<div class="loop">
    <p>${badge(patternOf(kind).label, "repeat")}<strong>${words.headlineOf(loop)}</strong></p>
    <p>${sentence}</p>
    <pre>${cause}</pre>
    ${facts([["Waste", words.describeWaste(waste)], ...remedies.map(remedyFact), ...others])}
  </div>`;
}

function remedyFact(remedy: Remedy): [string, Content] {
  const addition = words.additionOf(remedy);
  return [
    words.TARGET_LABELS[remedy.target],
    html`<strong>${remedy.title}</strong> ${remedy.detail}${addition && html`<pre>${addition}</pre>`}`,
  ];
}

function more(count: number, noun: string): Content {
  return count > 0 && html`<small>And ${plural(count, noun)}.</small>`;
}
