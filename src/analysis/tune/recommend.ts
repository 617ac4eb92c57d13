import type { Policy } from "../../guards/policy.ts";
import { digestOf } from "../../trace/digest.ts";
import { formatUsd, plural } from "../../trace/words.ts";
import { fitLimits, loosenGuards, unstopped, type Fit } from "./fit.ts";
import type { Sample } from "./sample.ts";
import { judgeAll } from "./score.ts";

/** With no labels the very longest runs are suspect, so the limits cover this share of the others. */
const UNLABELLED_COVER = 0.99;
/** A handful of successes among many unlabelled runs says too little of how long good work takes. */
const FEWEST_SUCCESSES = 20;
const FEWEST_TO_SPLIT = 4;
const NOTHING_FITTED = "No new limits";

export interface Recommendation {
  policy: Policy;
  /** The step limit and the cost budget, as far as they were fitted. */
  headline: string;
  /** Why these limits, and what was left out. */
  evidence: string[];
}

/** `loss` is the share of successes that the user agrees to lose. */
export function recommend(given: readonly Sample[], base: Policy, loss = 0): Recommendation {
  const samples = shuffled(given);
  const successes = samples.filter(({ success }) => success === true);
  const unlabelled = samples.filter(({ success }) => success === null);
  const usesLabels =
    successes.length > 0 && successes.length >= Math.min(FEWEST_SUCCESSES, unlabelled.length);

  function fit(some: readonly Sample[]): Fit & { stillCut: number } {
    if (!usesLabels)
      return {
        ...fitLimits(base, unstopped(some, base), Math.max(loss, 1 - UNLABELLED_COVER)),
        loosened: [],
        stillCut: 0,
      };
    const { policy, loosened } = loosenGuards(base, some);
    // What the loop guards still cut is part of the loss.
    const stillCut = some.length - unstopped(some, policy).length;
    return { ...fitLimits(policy, some, Math.max(0, loss - stillCut / some.length)), loosened, stillCut };
  }

  const basis = usesLabels ? successes : [...successes, ...unlabelled];
  const fitted = fit(basis);
  if (fitted.needs.steps === null && fitted.needs.toolCalls === null) {
    return {
      policy: base,
      headline: NOTHING_FITTED,
      evidence: [`${whyNothingFits(basis)}, so there is nothing to fit limits to. The policy is unchanged.`],
    };
  }
  const { policy, needs, stillCut } = fitted;
  const limits = [
    needs.steps && policy.steps && plural(policy.steps.max, "step"),
    needs.costUsd && policy.cost && formatUsd(policy.cost.maxUsd),
  ];
  return {
    policy,
    headline: limits.filter(Boolean).join(", ") || NOTHING_FITTED,
    evidence: [
      basisSentence(fitted, usesLabels, loss),
      ...(fitted.loosened.length > 0
        ? [`It loosens ${fitted.loosened.join(" and ")}, which cut too many successes.`]
        : []),
      ...(stillCut > 0 ? [`The loop guards still cut ${stillCut} of the ${basis.length} successes.`] : []),
      heldOutSentence(basis, (half) => fit(half).policy, usesLabels),
      ...leftOutSentences(basis, usesLabels, unlabelled.length),
    ],
  };
}

/** In an order that follows from the runs themselves, so that the screen and the command split them alike. */
function shuffled(samples: readonly Sample[]): Sample[] {
  return samples
    .map((sample) => ({
      sample,
      key: digestOf(sample.title + JSON.stringify(sample.needs)),
    }))
    .toSorted((a, b) => Number(a.key > b.key) - Number(a.key < b.key))
    .map(({ sample }) => sample);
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

function heldOutSentence(
  basis: readonly Sample[],
  fit: (half: readonly Sample[]) => Policy,
  usesLabels: boolean,
): string {
  if (basis.length < FEWEST_TO_SPLIT)
    return `It rests on ${plural(basis.length, "run")}, too few to check it on any that it was not fitted to.`;
  const [fitting, checking] = [0, 1].map((side) => basis.filter((_, place) => place % 2 === side)) as [
    Sample[],
    Sample[],
  ];
  const { stopped } = judgeAll(checking, fit(fitting));
  return usesLabels
    ? `Fitted on half of the successes, this method cut ${stopped} of the other ${checking.length}.`
    : `Fitted on half of the runs, this method stopped ${stopped} of the other ${checking.length}.`;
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
