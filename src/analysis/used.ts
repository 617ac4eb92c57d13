import type { Policy } from "../engine/policy.ts";
import { isOutsideRun, type Run } from "../run/run.ts";
import { knownTotalsOf } from "../run/totals.ts";
import { spentSlicesOf } from "./spending.ts";
import type { Timeline, Turn } from "./timeline.ts";

/**
 * What a run has used of each limit, counted as that limit counts, or `null` if it is unknown. A per-turn limit is
 * compared with the latest turn of a Playground run, and with the heaviest turn of any other run.
 */
export function usedOf(run: Run, timeline: Timeline, { cost, tokens }: Policy) {
  const { meter, totals, turns } = timeline;
  const known = knownTotalsOf(run, totals);
  const isOutside = isOutsideRun(run);
  const turnFor = (budget: Policy["cost" | "tokens"], amountOf: (turn: Turn) => number) => {
    if (!budget || budget.per === "run" || turns.length < 2) return undefined;
    return isOutside ? turns.toSorted((a, b) => amountOf(a) - amountOf(b)).at(-1) : turns.at(-1);
  };
  const costTurn = totals.costUsd ? turnFor(cost, (turn) => turn.totals.costUsd ?? 0) : undefined;
  const tokenTurn = totals.inputTokens
    ? turnFor(tokens, (turn) => turn.totals.inputTokens + turn.totals.outputTokens)
    : undefined;
  const { inputTokens, outputTokens } = tokenTurn?.totals ?? known;
  const { steps, elapsedMs } = isOutside
    ? meter.longestTurn
    : { steps: meter.steps, elapsedMs: meter.turnElapsedMs(totals.elapsedMs) };
  return {
    steps: isOutside && totals.steps === 0 ? null : steps,
    elapsedMs: isOutside && totals.elapsedMs === 0 ? null : elapsedMs,
    tokens: inputTokens === null ? null : inputTokens + (outputTokens ?? 0),
    costUsd: (costTurn?.totals ?? known).costUsd,
    slices: totals.costUsd === null ? wholeOf(known.costUsd) : spentSlicesOf(timeline, costTurn),
    /** The figures that are those of one turn among several. */
    byTurn:
      turns.length < 2
        ? []
        : ["Steps", "time", ...(tokenTurn ? ["tokens"] : []), ...(costTurn ? ["cost"] : [])],
  };
}

/** For a file that gives one figure for the whole run. */
function wholeOf(usd: number | null) {
  return usd ? [{ label: "Whole run", tone: "plain", usd }] : [];
}
