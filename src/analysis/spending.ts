import { callsIn, type PairedModelCall } from "../run/pairing.ts";
import type { Run } from "../run/run.ts";
import { lacksContent } from "./content.ts";
import { isWasted, type ModelEntry, type Timeline, type Turn } from "./timeline.ts";

const USES = [
  { use: "work", label: "New work", tone: "accent" },
  { use: "repeats", label: "Repeats", tone: "repeat" },
  { use: "repeatedText", label: "Repeated text", tone: "repeat" },
  { use: "reflection", label: "Reflection", tone: "reflection" },
  { use: "forcedAnswer", label: "Forced answer", tone: "stop" },
  { use: "faults", label: "Failed calls", tone: "plain" },
] as const;

type Spending = Record<(typeof USES)[number]["use"], number>;

/** The known cost of a run or a turn, by what it bought. A step's cost is shared evenly among the calls that it asked for. */
export function spendingOf({ modelCalls, calls }: Turn): Spending {
  const spending: Spending = {
    work: 0,
    repeats: 0,
    repeatedText: 0,
    reflection: 0,
    forcedAnswer: 0,
    faults: 0,
  };
  const wasted = new Map<PairedModelCall | undefined, number>();
  for (const { step } of calls.filter(isWasted)) wasted.set(step, (wasted.get(step) ?? 0) + 1);

  for (const entry of modelCalls) {
    const costUsd = entry.outcome?.charge?.costUsd ?? 0;
    const wastedShare = (wasted.get(entry) ?? 0) / Math.max(1, callsIn(entry));
    spending.repeats += costUsd * wastedShare;
    spending[boughtBy(entry)] += costUsd * (1 - wastedShare);
  }
  return spending;
}

/** What the run spent money on, as the gauge and the reports show it. */
export function spentSlicesOf(turn: Turn) {
  const spending = spendingOf(turn);
  return USES.map(({ use, label, tone }) => ({ label, tone, usd: spending[use] })).filter(
    ({ usd }) => usd > 0,
  );
}

function boughtBy({ request: { purpose }, outcome, repeatsText }: ModelEntry): keyof Spending {
  if (outcome?.type === "model-failed") return "faults";
  if (purpose === "forced-answer") return "forcedAnswer";
  if (purpose === "reflection") return "reflection";
  return repeatsText ? "repeatedText" : "work";
}

/**
 * The calls that brought nothing new, and what they cost. It is `undefined` where none was found in a run whose
 * content is missing or was not all understood, since that is not the same as none.
 */
export function repeatsOf(
  run: Pick<Run, "origin" | "status" | "source" | "events">,
  timeline: Timeline,
): { calls: number; costUsd: number | null } | undefined {
  const calls = timeline.calls.filter(isWasted).length;
  if (calls === 0 && (run.source?.unread || lacksContent(run, timeline.recording))) return undefined;
  const { costUsd, modelCalls } = timeline.totals;
  const hasCallCosts = costUsd !== null && (!run.source || modelCalls > 0);
  return { calls, costUsd: hasCallCosts ? spendingOf(timeline).repeats : null };
}
