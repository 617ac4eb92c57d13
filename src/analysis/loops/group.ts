/** Loops across runs, by cause. */
import { patternOf } from "../../engine/guards.ts";
import { groupBy, type Some } from "../../run/lists.ts";
import { addKnown } from "../../run/totals.ts";
import { formatUsd, plural } from "../../run/words.ts";
import { withoutResumed } from "../money.ts";
import { helps, keyOf } from "./limits.ts";
import type { LimitEffect, Loop, Remedy, RunLoops, Waste } from "./loop.ts";
import { rankedByWaste, sharedUnitOf, sumKnown, sumWaste, worstFirst, type WasteUnit } from "./waste.ts";

/** A loop, with the run that it is in. */
export interface Member<Run extends RunLoops = RunLoops> {
  run: Run;
  loop: Loop;
}

/**
 * Loops with the same cause. The quoted cause, the sketch and the cause and prompt remedies come from the most
 * wasteful loop.
 */
export interface LoopGroup<Run extends RunLoops = RunLoops> extends Pick<
  Loop,
  "key" | "kind" | "tools" | "cause" | "sketch" | "remedies" | "waste"
> {
  /** How many runs have such a loop, and how many of those got out of each one. */
  runs: number;
  gotOut: number;
  /** The dearest first. */
  members: Member<Run>[];
}

export interface LoopsSummary<Run extends RunLoops = RunLoops> {
  /** The dearest first. */
  groups: LoopGroup<Run>[];
  /** The best measure that all the loops have. */
  unit: WasteUnit;
  runs: number;
  runsWithLoops: number;
  /** Of those, the runs that got out of all their loops. */
  gotOut: number;
  /** Runs whose content is missing, so that their loops are unknown. */
  runsWithoutContent: number;
  waste: Waste;
  totals: RunLoops["totals"];
}

/** A resumed run holds its parent's events, so the parent is left out. */
export function summariseLoops<Run extends RunLoops>(given: readonly Run[]): LoopsSummary<Run> {
  const runs = withoutResumed(given);
  const found = runs.flatMap((run) => run.loops.map((loop) => ({ run, loop })));
  const unit = sharedUnitOf(found.map(({ loop }) => loop.waste));
  const members = rankedByWaste(found, ({ loop }) => loop.waste, unit);
  const good = goodRunsOf(runs);
  const groups = [...groupBy(members, ({ loop }) => loop.key).values()].map((some) => groupOf(some, good));
  const waste = sumWaste(members.map(({ loop }) => loop.waste));
  const total = (of: keyof RunLoops["totals"]) => sumKnown(runs.map(({ totals }) => totals[of]));
  return {
    groups: worstFirst(groups, unit),
    unit,
    runs: runs.length,
    runsWithLoops: runsIn(members).size,
    gotOut: gotOutIn(members),
    runsWithoutContent: runs.filter(({ lacksContent }) => lacksContent).length,
    waste,
    totals: { calls: total("calls") ?? 0, tokens: total("tokens"), costUsd: total("costUsd") },
  };
}

interface GoodRuns {
  count: number;
  /** By limit key, with one entry for each good run that the limit cuts. */
  cut: Map<string, string[]>;
}

/** A limit cannot be tested on a run without content, so such a run is no evidence that it is safe. */
function goodRunsOf(runs: readonly RunLoops[]): GoodRuns {
  const good = runs.filter(({ success, lacksContent }) => success && !lacksContent);
  return {
    count: good.length,
    cut: groupBy(
      good.flatMap(({ limits }) => Object.keys(limits)),
      (key) => key,
    ),
  };
}

function groupOf<Run extends RunLoops>(members: Some<Member<Run>>, good: GoodRuns): LoopGroup<Run> {
  const { key, kind, tools, cause, sketch, remedies } = members[0].loop;
  return {
    key,
    kind,
    tools,
    cause,
    sketch,
    remedies: [...remedies.filter(({ target }) => target !== "policy"), ...policyRemedyFor(members, good)],
    waste: sumWaste(members.map(({ loop }) => loop.waste)),
    runs: runsIn(members).size,
    gotOut: gotOutIn(members),
    members,
  };
}

/** The strictest limit that is known to cut no good run, or else the gentlest that helps. */
function policyRemedyFor(members: Some<Member>, good: GoodRuns): Remedy[] {
  const options = patternOf(members[0].loop.kind).limits.flatMap((limit) => {
    const key = keyOf(limit);
    const helped = runsIn(members.filter(({ run, loop }) => helps(limit, loop, run.limits)));
    const outcomes = [...helped].flatMap(({ limits }) => limits[key] ?? []);
    const effect: LimitEffect = {
      goodRuns: good.count,
      goodRunsCut: good.cut.get(key)?.length ?? 0,
      runsHelped: helped.size,
      savedCalls: sumKnown(outcomes.map(({ savedCalls }) => savedCalls)) ?? 0,
      savedUsd: outcomes.map(({ savedUsd }) => savedUsd).reduce(addKnown, 0),
    };
    return helped.size > 0
      ? { target: "policy" as const, detail: effectSentence(effect), effect, ...limit }
      : [];
  });
  const safest = options.findLast(({ effect }) => effect.goodRuns > 0 && effect.goodRunsCut === 0);
  return safest ? [safest] : options.slice(0, 1);
}

function runsIn(members: readonly Member[]): Set<RunLoops> {
  return new Set(members.map(({ run }) => run));
}

function gotOutIn(members: readonly Member[]): number {
  return runsIn(members).size - runsIn(members.filter(({ loop }) => loop.end !== "got-out")).size;
}

function effectSentence({ goodRuns, goodRunsCut, runsHelped, savedCalls, savedUsd }: LimitEffect): string {
  const saving = savedUsd ? `about ${formatUsd(savedUsd)}` : savedCalls > 0 && plural(savedCalls, "call");
  const gain = `It acts in ${runsHelped} of these runs${saving ? ` and saves ${saving}` : ""}.`;
  return goodRuns > 0
    ? `${gain} It cuts ${goodRunsCut} of ${plural(goodRuns, "good run")}.`
    : `${gain} No run is labelled a success, so its harm to good runs is unknown.`;
}
