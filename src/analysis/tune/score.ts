import type { Policy } from "../../guards/policy.ts";
import { replay } from "../replay.ts";
import type { Sample } from "./sample.ts";

/** Where a policy stops one run, and what that spares. */
export interface Cut {
  guard: string;
  toolCall: number;
  sentence: string;
  savedSteps: number;
  savedUsd: number | null;
}

export function cutOf({ recording, steps, costUsd }: Sample, policy: Policy): Cut | null {
  const replayed = replay(recording, policy);
  if (!replayed.stop) return null;
  const { guard, toolCall, evidence } = replayed.stop;
  const savedUsd =
    costUsd === null || replayed.costUsd === null ? null : Math.max(0, costUsd - replayed.costUsd);
  return { guard, toolCall, sentence: evidence.sentence, savedSteps: steps - replayed.steps, savedUsd };
}

export type Score = ReturnType<typeof scoreOf>;

/** What a policy does to many runs. Money is counted over the runs whose cost is known call by call. */
export function scoreOf(samples: readonly Sample[], cuts: readonly (Cut | null)[]) {
  const judged = samples.map((sample, place) => ({ sample, cut: cuts[place] ?? null }));
  const sum = (some: typeof judged, value: (one: (typeof judged)[number]) => number | boolean) =>
    some.reduce((total, one) => total + Number(value(one)), 0);
  const [good, bad] = [true, false].map((label) =>
    judged.filter(({ sample }) => sample.success === label),
  ) as [typeof judged, typeof judged];
  const priced = judged.filter(({ sample }) => sample.needs.costUsd !== null);

  const stopsByGuard: Record<string, number> = {};
  for (const cut of cuts) if (cut) stopsByGuard[cut.guard] = (stopsByGuard[cut.guard] ?? 0) + 1;

  // A run with no label could be either, so it would tilt the cost of a success.
  const labelled = priced.filter(({ sample }) => sample.success !== null);
  const perSuccess = (usd: number, successes: number) => (successes > 0 ? usd / successes : null);
  const labelledUsd = sum(labelled, ({ sample }) => sample.costUsd ?? 0);

  return {
    runs: samples.length,
    stopped: sum(judged, ({ cut }) => cut !== null),
    successes: good.length,
    successesCut: good.length > 0 ? sum(good, ({ cut }) => cut !== null) : null,
    failures: bad.length,
    failuresStopped: bad.length > 0 ? sum(bad, ({ cut }) => cut !== null) : null,
    steps: sum(judged, ({ sample }) => sample.steps),
    savedSteps: sum(judged, ({ cut }) => cut?.savedSteps ?? 0),
    pricedRuns: priced.length,
    costUsd: priced.length > 0 ? sum(priced, ({ sample }) => sample.costUsd ?? 0) : null,
    savedUsd: priced.length > 0 ? sum(priced, ({ cut }) => cut?.savedUsd ?? 0) : null,
    usdPerSuccessBefore: perSuccess(
      labelledUsd,
      sum(labelled, ({ sample }) => sample.success === true),
    ),
    usdPerSuccess: perSuccess(
      labelledUsd - sum(labelled, ({ cut }) => cut?.savedUsd ?? 0),
      sum(labelled, ({ sample, cut }) => sample.success === true && !cut),
    ),
    stopsByGuard,
  };
}

export function judgeAll(samples: readonly Sample[], policy: Policy): Score {
  return scoreOf(
    samples,
    samples.map((sample) => cutOf(sample, policy)),
  );
}
