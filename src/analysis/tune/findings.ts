/** What a set of runs says, in plain words. */
import type { Observation } from "../../engine/observation.ts";
import type { Policy } from "../../engine/policy.ts";
import { formatPercent, formatUsd, plural } from "../../run/words.ts";
import { withoutResumed } from "../money.ts";
import { reservedPeaksOf } from "./budget-needs.ts";
import type { Sample } from "./sample.ts";
import type { Score } from "./score.ts";

export interface Insight {
  headline: string;
  detail: string;
}

interface Material {
  samples: readonly Sample[];
  policy: Policy;
  score: Score;
}

export function findingsOf(material: Material): Insight[] {
  return [bigSpenders, stepLimitBites, budgetOutOfReach, idleReflections, oneToolRepeats].flatMap(
    (find) => find(material) ?? [],
  );
}

function forEachObservation(samples: readonly Sample[], take: (seen: Observation) => void): void {
  for (const { recording } of samples) for (const { seen } of recording.moments) take(seen);
}

function bigSpenders({ samples, score: { costUsd } }: Material): Insight | undefined {
  const priced = withoutResumed(samples)
    .filter(({ itemisedUsd }) => itemisedUsd !== null)
    .toSorted((a, b) => (b.costUsd ?? 0) - (a.costUsd ?? 0));
  const top = priced.slice(0, Math.floor(priced.length / 20));
  const share = costUsd ? top.reduce((sum, sample) => sum + (sample.costUsd ?? 0), 0) / costUsd : 0;
  if (share < 0.2) return undefined;
  const failed = top.filter(({ success }) => success === false).length;
  return {
    headline: `${plural(top.length, "run")} spent ${formatPercent(share)} of the money.`,
    detail: `That is one priced run in twenty${failed > 0 ? `, and ${failed} of them failed` : ""}.`,
  };
}

function stepLimitBites({ policy: { steps }, score: { stopsByGuard, runs } }: Material): Insight | undefined {
  const share = (stopsByGuard.steps ?? 0) / runs;
  if (!steps || !(share >= 0.1)) return undefined;
  return {
    headline: `${formatPercent(share)} of the runs end on the step limit.`,
    detail: `A limit that is reached this often is cutting ordinary work, not just catching runaways. ${steps.max} may be too low.`,
  };
}

function budgetOutOfReach({ samples, policy }: Material): Insight | undefined {
  const { cost } = policy;
  const dearestUsd = samples.reduce(
    (most, sample) => Math.max(most, reservedPeaksOf(sample, policy).run.costUsd ?? 0),
    0,
  );
  if (!cost || dearestUsd === 0 || dearestUsd > cost.maxUsd / 3) return undefined;
  return {
    headline: "No run comes near the cost budget.",
    detail: `The most expensive run needs ${formatUsd(dearestUsd)} of ${formatUsd(cost.maxUsd)}, so a runaway could spend far more before it is stopped.`,
  };
}

function idleReflections({ samples, policy, score }: Material): Insight | undefined {
  let [count, usd] = [0, 0];
  forEachObservation(samples, (seen) => {
    if (seen.type === "charge" && seen.reflection)
      [count, usd] = [count + 1, usd + (seen.amount.costUsd ?? 0)];
  });
  if (!policy.reflection || usd === 0 || score.stopsByGuard.reflection) return undefined;
  return {
    headline: "Reflections cost money and stop nothing.",
    detail: `${plural(count, "reflection")} cost ${formatUsd(usd)}. Try a longer interval.`,
  };
}

function oneToolRepeats({ samples }: Material): Insight | undefined {
  const counts = new Map<string, number>();
  forEachObservation(samples, (seen) => {
    if (seen.type === "result" && seen.gain === "nothing")
      counts.set(seen.tool, (counts.get(seen.tool) ?? 0) + 1);
  });
  const total = [...counts.values()].reduce((sum, count) => sum + count, 0);
  const [tool, count = 0] = [...counts].toSorted(([, a], [, b]) => b - a)[0] ?? [];
  if (counts.size < 2 || count < 10 || count <= total / 2) return undefined;
  return {
    headline: `${tool} causes most repeats.`,
    detail: `It made ${count} of the ${total} calls that brought nothing new. Check its kind, and what it tells the model.`,
  };
}
