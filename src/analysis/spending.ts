import type { Run } from "../run/run.ts";
import { lacksContent } from "./content.ts";
import type { ModelEntry } from "./entries.ts";
import type { Waste } from "./loops/loop.ts";
import { sumWaste } from "./loops/waste.ts";
import type { Timeline, Turn } from "./timeline.ts";

const USES = [
  { use: "work", label: "Work", tone: "accent" },
  { use: "loops", label: "Wasted in loops", tone: "repeat" },
  { use: "reflection", label: "Reflection", tone: "reflection" },
  { use: "forcedAnswer", label: "Forced answer", tone: "stop" },
  { use: "faults", label: "Failed calls", tone: "plain" },
] as const;

type Use = (typeof USES)[number]["use"];

/** The known cost of a run, or of one of its turns, by what it bought. The gauge and the reports show it. */
export function spentSlicesOf(timeline: Timeline, { modelCalls }: Turn = timeline) {
  const { usdByStep } = timeline.loops.waste;
  const spent: Record<Use, number> = { work: 0, loops: 0, reflection: 0, forcedAnswer: 0, faults: 0 };
  for (const step of modelCalls) {
    const wastedUsd = usdByStep.get(step) ?? 0;
    spent.loops += wastedUsd;
    spent[boughtBy(step)] += (step.outcome?.charge?.costUsd ?? 0) - wastedUsd;
  }
  // Shares of a step add up with a tail of rounding error.
  return USES.map(({ use, label, tone }) => ({ label, tone, usd: spent[use] })).filter(
    ({ usd }) => usd > 1e-12,
  );
}

function boughtBy({ request: { purpose }, outcome }: ModelEntry): Use {
  if (outcome?.type === "model-failed") return "faults";
  if (purpose === "forced-answer") return "forcedAnswer";
  return purpose === "reflection" ? "reflection" : "work";
}

/**
 * What all of a run's loops wasted. It is `undefined` where none was found in a run whose content is missing or was
 * not all understood, since that is not the same as none.
 */
export function wasteIn(
  run: Pick<Run, "origin" | "status" | "source" | "events">,
  timeline: Timeline,
): Waste | undefined {
  const { byLoop } = timeline.loops.waste;
  if (byLoop.length > 0) return sumWaste(byLoop);
  if (run.source?.unread || lacksContent(run, timeline.recording)) return undefined;
  const { costUsd, modelCalls } = timeline.totals;
  const hasCallCosts = costUsd !== null && (!run.source || modelCalls > 0);
  return { calls: 0, replies: 0, tokens: 0, costUsd: hasCallCosts ? 0 : null, elapsedMs: 0 };
}
