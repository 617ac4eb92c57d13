import { FUSE_STEPS } from "../../engine/budgets/last-resorts.ts";
import type { Amount } from "../../engine/observation.ts";
import type { Policy } from "../../engine/policy.ts";
import { formatTokens, formatUsd } from "../../run/words.ts";
import { CostPerSuccess, savedUsdOf, taskTestOf } from "../money.ts";
import { replay } from "../replay.ts";
import { reservedPeaksOf, type Peaks } from "./budget-needs.ts";
import type { Point, Sample } from "./sample.ts";

/** What a policy does against one run, and what that spares. */
export interface Cut {
  /**
   * Any run can be cut by a `stop`. A good run is also cut by a `refusal`, which withholds a result that it had,
   * and by a `limit` that it would meet only in a live run.
   */
  by: "stop" | "refusal" | "limit";
  guard: string;
  toolCall: number;
  sentence: string;
  savedSteps: number;
  savedUsd: number | null;
}

/** A cut without the call and sentence, which only the screen shows. */
export type CutFigures = Omit<Cut, "toolCall" | "sentence">;

export function cutOf(sample: Sample, policy: Policy): Cut | null {
  const replayed = replay(sample.recording, policy);
  if (replayed.stop) {
    const { guard, toolCall, evidence } = replayed.stop;
    const savedSteps = sample.steps - replayed.steps;
    const savedUsd = savedUsdOf(sample.itemisedUsd, replayed);
    return { by: "stop", guard, toolCall, sentence: evidence.sentence, savedSteps, savedUsd };
  }
  if (!sample.success) return null;
  const spared = { savedSteps: 0, savedUsd: null };
  const refusal = replayed.verdicts.find(({ action }) => action === "refuse");
  if (refusal) {
    const { guard, toolCall, evidence } = refusal;
    return { by: "refusal", guard, toolCall, sentence: `Refused: ${evidence.sentence}`, ...spared };
  }
  const limit = liveLimitOf(sample, policy, reservedPeaksOf(sample, policy));
  if (!limit) return null;
  return {
    by: "limit",
    guard: limit.guard,
    toolCall: sample.toolCalls,
    sentence: limit.explain(),
    ...spared,
  };
}

/** A limit that a run would meet only in a live run. Formatting numbers is slow, so its sentence comes on demand. */
export function liveLimitOf(
  { needs: { steps, outputTokens } }: Point,
  policy: Policy,
  peaks: Peaks,
): { guard: string; explain(): string } | undefined {
  const { tokens, cost, maxOutputTokens } = policy;
  if (!policy.steps && (steps ?? 0) > FUSE_STEPS)
    return {
      guard: "fuse",
      explain: () => `With no step limit, the fuse would stop it at ${FUSE_STEPS} steps.`,
    };
  if (outputTokens !== null && outputTokens > maxOutputTokens) {
    const explain = () =>
      `A reply of ${formatTokens(outputTokens)} tokens would be cut off at ${formatTokens(maxOutputTokens)}.`;
    return { guard: "maxOutputTokens", explain };
  }
  const peakOf = (unit: keyof Amount, budget: Policy["tokens" | "cost"]) =>
    (budget && budget.check === "before" && peaks[budget.per][unit]) || 0;
  const [neededUsd, neededTokens] = [peakOf("costUsd", cost), peakOf("tokens", tokens)];
  if (cost && neededUsd > cost.maxUsd)
    return { guard: "cost", explain: () => overBudget(formatUsd(neededUsd), formatUsd(cost.maxUsd)) };
  if (tokens && neededTokens > tokens.max) {
    const explain = () => overBudget(`${formatTokens(neededTokens)} tokens`, formatTokens(tokens.max));
    return { guard: "tokens", explain };
  }
  return undefined;
}

function overBudget(needed: string, budget: string): string {
  return `With what the library reserves for a call, it could need ${needed}, and the budget is ${budget}.`;
}

export type Score = ReturnType<typeof scoreOf>;

/** What a policy does to many runs. Savings are counted over the runs whose cost is known call by call. */
export function scoreOf(samples: readonly Point[], cuts: readonly (CutFigures | null)[]) {
  const good = { runs: 0, cut: 0, refused: 0 };
  const bad = { runs: 0, cut: 0 };
  const priced = { runs: 0, steps: 0, usd: 0, savedUsd: 0 };
  const stopsByGuard: Record<string, number> = {};
  const isTask = taskTestOf(samples);
  const [before, after] = [new CostPerSuccess(), new CostPerSuccess()];
  let [stopped, steps, savedSteps] = [0, 0, 0];

  // One pass, since a slider asks for this at every move.
  samples.forEach((sample, place) => {
    const { success, costUsd, itemisedUsd } = sample;
    const cut = cuts[place];
    if (cut?.by === "stop") {
      stopped += 1;
      stopsByGuard[cut.guard] = (stopsByGuard[cut.guard] ?? 0) + 1;
    }
    if (success !== null) {
      const labelled = success ? good : bad;
      labelled.runs += 1;
      if (cut) labelled.cut += 1;
      if (success && cut?.by === "refusal") good.refused += 1;
    }

    if (!isTask(sample)) return;
    const savedUsd = cut?.savedUsd ?? 0;
    steps += sample.steps;
    savedSteps += cut?.savedSteps ?? 0;
    before.add(success, costUsd);
    after.add(success && !cut, costUsd === null ? null : costUsd - savedUsd);
    if (itemisedUsd === null) return;
    priced.runs += 1;
    priced.steps += sample.steps;
    priced.usd += itemisedUsd;
    priced.savedUsd += savedUsd;
  });

  return {
    runs: samples.length,
    stopped,
    successes: good.runs,
    successesCut: good.runs > 0 ? good.cut : null,
    successesRefused: good.runs > 0 ? good.refused : null,
    failures: bad.runs,
    failuresStopped: bad.runs > 0 ? bad.cut : null,
    steps,
    savedSteps,
    pricedRuns: priced.runs,
    pricedSteps: priced.steps,
    costUsd: priced.runs > 0 ? priced.usd : null,
    savedUsd: priced.runs > 0 ? priced.savedUsd : null,
    usdPerSuccessBefore: before.usd,
    usdPerSuccess: after.usd,
    stopsByGuard,
  };
}

export function judgeAll(samples: readonly Sample[], policy: Policy): Score {
  return scoreOf(
    samples,
    samples.map((sample) => cutOf(sample, policy)),
  );
}
