import { guardLabel } from "../../engine/names.ts";
import type { Policy } from "../../engine/policy.ts";
import { withoutBudgets } from "../../engine/presets.ts";
import { digestOf } from "../../run/digest.ts";
import { formatCount, formatUsd, plural } from "../../run/words.ts";
import { replay } from "../replay.ts";
import { TESTABLE_GUARDS, testabilityOf } from "../testability.ts";
import { changesBetween, type Change } from "./changes.ts";
import { fitLimits, type Fit } from "./fit.ts";
import { mendGuards } from "./mend.ts";
import { mapPausing, NO_PAUSE, type Pause } from "./pausing.ts";
import type { Reobserve } from "./reobserve.ts";
import type { Sample } from "./sample.ts";
import { cutOf, scoreOf, type Score } from "./score.ts";

/** With no labels the very longest runs are suspect, so the limits cover this share of the others. */
const UNLABELLED_COVER = 0.99;
/** A handful of successes among many unlabelled runs says too little of how long good work takes. */
const FEWEST_SUCCESSES = 20;
const FEWEST_TO_SPLIT = 4;
const NOTHING_FITTED = "No new limits";
const REFLECTION_UNTESTED =
  "It switches reflection off: that adds model calls, and these runs do not show what those would cost or stop.";

export interface Recommendation {
  policy: Policy;
  /** The step limit and the cost budget, as far as they were fitted. */
  headline: string;
  /** Every setting that differs from the policy that it started from. */
  changes: Change[];
  /** Why these limits, and what was left out. */
  evidence: string[];
  /** What it does to the runs, as the guards see them under its own tool kinds. */
  score: Score;
}

interface Options {
  reobserve: Reobserve;
  /** The share of successes that the user agrees to lose. */
  loss?: number;
  pause?: Pause;
}

/** The samples must have been observed under the tool kinds of `base`. */
export async function recommend(
  given: readonly Sample[],
  base: Policy,
  { reobserve, loss = 0, pause = NO_PAUSE }: Options,
): Promise<Recommendation> {
  const samples = await shuffled(given, pause);
  const labelled = (some: readonly Sample[], label: boolean | null) =>
    some.filter(({ success }) => success === label);
  const [successes, unlabelled] = [labelled(samples, true), labelled(samples, null)];
  const usesLabels =
    successes.length > 0 && successes.length >= Math.min(FEWEST_SUCCESSES, unlabelled.length);

  async function judge(some: readonly Sample[], policy: Policy): Promise<Score> {
    const observed = await reobserve(some, policy);
    return scoreOf(observed, await mapPausing(observed, pause, (sample) => cutOf(sample, policy)));
  }

  async function fit(some: readonly Sample[]) {
    const start = (await reflectsUntested(base, some, pause))
      ? { ...base, reflection: false as const }
      : base;
    const { policy, reasons, stillCut } = await mendGuards(start, {
      successes: labelled(some, true),
      failures: labelled(samples, false),
      reobserve,
      pause,
    });
    // What the loop guards still cut is part of the loss.
    const limits = usesLabels
      ? await fitLimits(policy, some, Math.max(0, loss - stillCut / some.length), pause)
      : await fitLimits(
          policy,
          await unstopped(await reobserve(some, policy), policy, pause),
          Math.max(loss, 1 - UNLABELLED_COVER),
          pause,
        );
    return { ...limits, reasons: start === base ? reasons : [...reasons, REFLECTION_UNTESTED], stillCut };
  }

  const basis = usesLabels ? successes : [...successes, ...unlabelled];
  const fitted = await fit(basis);
  const { policy, needs, reasons, stillCut } = fitted;
  if (needs.steps === null && needs.toolCalls === null) {
    return {
      policy: base,
      headline: NOTHING_FITTED,
      changes: [],
      evidence: [`${whyNothingFits(basis)}, so there is nothing to fit limits to. The policy is unchanged.`],
      score: await judge(samples, base),
    };
  }

  async function heldOutSentence(): Promise<string> {
    if (basis.length < FEWEST_TO_SPLIT)
      return `It rests on ${plural(basis.length, "run")}, too few to check it on other runs.`;
    const half = (side: number) => basis.filter((_, place) => place % 2 === side);
    const { runs, stopped, successesCut } = await judge(half(1), (await fit(half(0))).policy);
    return usesLabels
      ? `As a check, limits were chosen from half of the good runs alone. They would have cut ${formatCount(successesCut ?? 0)} of the other ${formatCount(runs)}.`
      : `As a check, limits were chosen from half of the runs alone. They would have stopped ${formatCount(stopped)} of the other ${formatCount(runs)}.`;
  }

  const limits = [
    needs.steps && policy.steps && plural(policy.steps.max, "step"),
    needs.costUsd && policy.cost && formatUsd(policy.cost.maxUsd),
  ];
  return {
    policy,
    headline: limits.filter(Boolean).join(", ") || NOTHING_FITTED,
    changes: changesBetween(base, policy),
    evidence: [
      basisSentence(fitted, usesLabels, loss),
      ...reasons,
      ...(stillCut > 0
        ? [
            `The loop guards still cut ${formatCount(stillCut)} of the ${formatCount(successes.length)} successes.`,
          ]
        : []),
      await heldOutSentence(),
      ...leftOutSentences(basis, usesLabels, unlabelled.length),
      ...(await untestedSentences(basis, policy, pause)),
    ],
    score: await judge(samples, policy),
  };
}

/** Reflection is the one guard that adds model calls to a good run, so it stays on only where the runs made them. */
async function reflectsUntested(policy: Policy, samples: readonly Sample[], pause: Pause): Promise<boolean> {
  const { reflection } = policy;
  if (!reflection) return false;
  const found = await mapPausing(samples, pause, ({ recording }) => testabilityOf(recording, policy));
  const untested = samples.filter((_, place) => found[place]?.untested.includes("reflection"));
  // A run that ends before a reflection is due has none to show.
  return (
    untested.length === samples.length || untested.some(({ needs }) => (needs.steps ?? 0) > reflection.every)
  );
}

/** Without labels, the best guess at good work is the runs that no loop guard stops. */
async function unstopped(samples: readonly Sample[], policy: Policy, pause: Pause): Promise<Sample[]> {
  const loopGuards = withoutBudgets(policy);
  const stops = await mapPausing(samples, pause, ({ recording }) => replay(recording, loopGuards).stop);
  return samples.filter((_, place) => !stops[place]);
}

/**
 * A deterministic shuffle, keyed on each run's content, so that the screen and the command split the runs in the same
 * way.
 */
async function shuffled(samples: readonly Sample[], pause: Pause): Promise<Sample[]> {
  const keyed = await mapPausing(samples, pause, (sample) => ({
    sample,
    key: digestOf(sample.title + JSON.stringify(sample.needs)),
  }));
  return keyed.toSorted((a, b) => Number(a.key > b.key) - Number(a.key < b.key)).map(({ sample }) => sample);
}

function whyNothingFits(basis: readonly Sample[]): string {
  return basis.length === 0
    ? "Every run here is labelled as failed"
    : "Every run that may have succeeded is stopped by a loop guard or has no steps";
}

function basisSentence({ needs: { steps, costUsd } }: Fit, usesLabels: boolean, loss: number): string {
  const amounts =
    [steps && `${plural(steps, "step")} in a turn`, costUsd && formatUsd(costUsd)]
      .filter(Boolean)
      .join(" and ") || "a number of steps that is not recorded";
  if (!usesLabels)
    return `Too few runs are labelled, so this works from those that no loop guard stops. Nearly all of them need at most ${amounts}.`;
  return loss > 0
    ? `Apart from the ${loss * 100}% that you agree to lose, the successes need at most ${amounts}.`
    : `The successes need at most ${amounts}, and the limits add a margin.`;
}

async function untestedSentences(basis: readonly Sample[], policy: Policy, pause: Pause): Promise<string[]> {
  const found = await mapPausing(basis, pause, ({ recording }) => testabilityOf(recording, policy).tested);
  const tested = new Set(found.flat());
  const untested = TESTABLE_GUARDS.filter((name) => policy[name] && !tested.has(name));
  return untested.length > 0
    ? [
        `These runs cannot test the following, which stay as they were: ${untested.map(guardLabel).join(", ")}.`,
      ]
    : [];
}

function leftOutSentences(basis: readonly Sample[], usesLabels: boolean, unlabelled: number): string[] {
  const unpriced = basis.filter(({ needs }) => needs.costUsd === null).length;
  const agents = new Set(basis.map(({ agent }) => agent)).size;
  return [
    unpriced === basis.length && "None of those has a cost call by call, so the cost budget is not fitted.",
    unpriced > 0 &&
      unpriced < basis.length &&
      `The cost budget leaves out ${plural(unpriced, usesLabels ? "successful run" : "run")} whose cost is unknown.`,
    usesLabels && unlabelled > 0 && `It leaves out ${plural(unlabelled, "run")} with no label.`,
    agents > 1 && `The runs come from ${agents} agents, and the most demanding one sets the limits.`,
  ].filter((sentence) => sentence !== false);
}
