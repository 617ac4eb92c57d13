/** Many runs together, as the Loops and Tune screens see them. */
import { summariseLoops } from "../analysis/loops/group.ts";
import { surveyOf } from "../analysis/survey.ts";
import { sampleOf, type Sample } from "../analysis/tune/sample.ts";
import { cutOf, scoreOf } from "../analysis/tune/score.ts";
import type { Policy } from "../engine/policy.ts";
import type { PolicyChoice } from "../engine/presets.ts";
import type { Run } from "../run/run.ts";

export function collectionOf(runs: Run[], choice: PolicyChoice) {
  const { policy } = choice;
  const samples = runs.map((run) => sampleOf(run, policy));
  return {
    choice,
    loops: summariseLoops(runs.map((run) => surveyOf(run))),
    samples,
    ...replayAll(samples, policy),
  };
}

export type Collection = ReturnType<typeof collectionOf>;

/** Where the policy would have stopped each run, and what that adds up to. */
export function replayAll(samples: Sample[], policy: Policy) {
  const cuts = samples.map((sample) => cutOf(sample, policy));
  return { cuts, score: scoreOf(samples, cuts) };
}
