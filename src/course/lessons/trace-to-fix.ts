import { formatUsd, plural } from "../../run/words.ts";
import type { Collection } from "../collection.ts";
import { defineLesson, type Batch, type Result } from "../lesson.ts";
import { fixTheTests } from "../scenarios/healthy/fix-the-tests.ts";
import { goodResearch } from "../scenarios/healthy/good-research.ts";
import { longList } from "../scenarios/healthy/long-list.ts";
import { slowJob } from "../scenarios/healthy/slow-job.ts";
import { endlessResearch } from "../scenarios/runaway/endless-research.ts";
import { retryStorm, withValidToken } from "../scenarios/runaway/retry-storm.ts";
import { stuckRepeat } from "../scenarios/runaway/stuck-repeat.ts";

const BATCHES: Batch[] = [
  {
    scenario: stuckRepeat,
    runs: 6,
    maxSteps: 20,
    remedies: { partial: { switches: { stateLimits: true, allowPartial: true } } },
  },
  { scenario: retryStorm, runs: 5, maxSteps: 35, remedies: { token: { scenario: withValidToken } } },
  {
    scenario: endlessResearch,
    runs: 1,
    maxSteps: 30,
    remedies: { done: { switches: { defineDone: true } } },
  },
  ...[goodResearch, fixTheTests, slowJob, longList].map((scenario) => ({ scenario, runs: 3, maxSteps: 30 })),
];
const RUNS = BATCHES.reduce((sum, { runs }) => sum + runs, 0);

function collectionIn({ collection }: Result): Collection {
  if (!collection) throw new Error("This trial has no collection.");
  return collection;
}

/** Three ways to rank the causes. */
function causesIn(result: Result) {
  const { groups } = collectionIn(result).loops;
  return {
    dearest: groups[0],
    commonest: groups.toSorted((a, b) => b.runs - a.runs)[0],
    ofDearestRun: groups.find(({ members }) => members.some(({ run }) => run.id === result.runId)),
  };
}

function dearestIs(result: Result, other: "commonest" | "ofDearestRun"): boolean {
  const causes = causesIn(result);
  return causes.dearest === causes[other];
}

export const traceToFix = defineLesson({
  id: "trace-to-fix",
  title: "From a trace to a fix",
  point: "Remove the most expensive cause, and test a limit on your good runs.",
  scene: `A trace is the record of one run. Here is a simulated collection of ${RUNS} runs, as a team might gather in a day. Some runs did good work, and some looped until a step limit ended them. The Loops screen groups the loops by cause, and adds up the money that each cause wasted. First you will watch the most expensive run.`,
  trials: { day: { scenario: endlessResearch, label: "The most expensive run", batches: BATCHES } },
  start: { policy: {} },
  question: "Which cause wasted the most money in all?",
  predictions: [
    { text: "The one behind the most expensive run.", holds: ({ day }) => dearestIs(day, "ofDearestRun") },
    { text: "The one that is in the most runs.", holds: ({ day }) => dearestIs(day, "commonest") },
    {
      text: "Neither of those.",
      holds: ({ day }) => !dearestIs(day, "ofDearestRun") && !dearestIs(day, "commonest"),
    },
  ],
  watched({ day }) {
    const { dearest, commonest, ofDearestRun } = causesIn(day);
    const wasted = (cause: typeof dearest) =>
      `${formatUsd(cause?.waste.costUsd ?? null)} in ${plural(cause?.runs ?? 0, "run")}`;
    return `The loop that you watched wasted ${wasted(ofDearestRun)}, and the commonest cause ${wasted(commonest)}. A third cause wasted ${wasted(dearest)}. Open Loops to find it. A remedy removes a cause, and a limit only ends the run sooner. Open Tune to see which of these runs a limit would have stopped.`;
  },
  controls: {
    guards: ["steps", "errors"],
    remedies: {
      done: "Tell the researcher what done means",
      token: "Renew the warehouse's API token",
      partial: "Let the support agent give a partial answer",
    },
  },
  goals: [
    {
      text: "The tasks that met the most expensive cause now succeed.",
      holds: ({ day }) =>
        collectionIn(day).samples.every(
          ({ title, success }) => success || !title.startsWith(retryStorm.title),
        ),
    },
    {
      text: "In Tune, your limit stops every run that still fails.",
      holds({ day }) {
        const { failures, failuresStopped } = collectionIn(day).score;
        return failuresStopped === failures;
      },
    },
    { text: "It cuts no good run.", holds: ({ day }) => collectionIn(day).score.successesCut === 0 },
  ],
  hints: [
    "Open Loops. The most expensive cause is at the top, with the error that the agent kept meeting. Can any limit make that error go away?",
    "Switch on the step limit, open Tune, and drag its line. Put it between the longest good run and the shortest failed one.",
  ],
  aftermath: {
    trials: {
      both: { scenario: endlessResearch, label: "Your remedy and your limit", batches: BATCHES },
      limited: {
        scenario: endlessResearch,
        label: "No remedy, and a limit of 10 steps",
        batches: BATCHES.map((batch) => ({ ...batch, remedies: {} })),
        policy: { steps: { max: 10 }, errors: false },
      },
    },
    says({ both, limited }) {
      const [yours, tight] = [collectionIn(both).score, collectionIn(limited).score];
      return `With your remedy ${yours.successes} of the ${RUNS} tasks succeed, where ${tight.successes} did before. Your limit saves ${formatUsd(yours.savedUsd)}, but the ${plural(yours.failures, "run")} that it stops still fail. A limit of 10 steps with no remedy would save ${formatUsd(tight.savedUsd)}, and cut ${tight.successesCut} of the ${tight.successes} good runs. Your own limit is safe only for the runs that you have seen, so test it again as the work changes.`;
    },
  },
  answer: {
    setup: { policy: { steps: { max: 18 } }, remedy: "token" },
    why: "Open your own traces under Runs, and label the good ones. Remove the most expensive cause that Loops finds. Then try a limit in Tune before it goes live. The command line does the same:",
    code: `loopscope loops traces/
loopscope tune traces/ --labels labels.csv`,
  },
});
