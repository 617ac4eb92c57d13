import { formatUsd, plural } from "../../run/words.ts";
import { defineLesson, isFinished, spentOn } from "../lesson.ts";
import { longList } from "../scenarios/healthy/long-list.ts";
import { slowJob } from "../scenarios/healthy/slow-job.ts";
import { wanderer } from "../scenarios/runaway/wanderer.ts";

export const wandering = defineLesson({
  id: "wandering",
  title: "Wandering",
  point: "New is not the same as useful.",
  scene:
    "This agent must find out why checkout failed. It browses old tickets, one after another. The guards against duplicates, reworded calls and cycles are on, and the limit is 30 steps.",
  trials: { wanderer: { scenario: wanderer }, list: { scenario: longList }, job: { scenario: slowJob } },
  start: { policy: { steps: { max: 30 }, forcedAnswer: true, duplicate: true, similar: true, cycle: true } },
  question: "What stops the wanderer?",
  predictions: [
    { text: "A guard against repeats.", holds: (results) => results.wanderer.reason === "no_progress" },
    { text: "It finds the cause, and answers.", holds: (results) => results.wanderer.reason === "completed" },
    { text: "Only the step limit.", holds: (results) => results.wanderer.guard === "steps" },
  ],
  watched: ({ wanderer: { steps, costUsd } }) =>
    `It used all ${steps} steps and ${formatUsd(costUsd)}. The map has no arcs, because no call was a repeat. To stop it, something must know what progress means for this task.`,
  controls: { guards: ["reflection", "measure"] },
  goals: [
    {
      text: "The wanderer is stopped within 9 steps.",
      holds: (results) => results.wanderer.reason === "no_progress" && results.wanderer.steps <= 9,
    },
    {
      text: "The long list and the slow job still finish.",
      holds: ({ list, job }) => isFinished(list) && isFinished(job),
    },
  ],
  hints: [
    "Reflection is an extra call that asks the model what it still lacks. If it names the same thing twice, it is getting nowhere.",
    "“Score must improve” watches a number that code works out, here the count of relevant pages read. It needs no model call.",
  ],
  aftermath: {
    trials: {
      reflecting: {
        scenario: longList,
        label: "With reflection",
        policy: { reflection: { every: 3 }, measure: false },
      },
      measuring: {
        scenario: longList,
        label: "With the measure",
        policy: { reflection: false, measure: true },
      },
    },
    says: ({ reflecting, measuring }) =>
      `Healthy runs pay for reflection too. Here is the long list both ways. With a reflection every 3 steps it cost ${formatUsd(reflecting.costUsd)}: there were ${plural(spentOn("reflection", reflecting).calls, "extra call")}, and their text made every later call longer. With the measure it cost ${formatUsd(measuring.costUsd)}. But not every task has a measure.`,
  },
  answer: {
    setup: { policy: { measure: { steps: 6 } } },
    why: "Where code can measure progress, such as by counting relevant pages or passing tests, stop when the count has not risen for some steps. That also catches an agent that keeps editing while the same test fails. It costs nothing, and the model cannot talk its way past it. Where nothing can be measured, pay for reflection.",
    code: `const score = task.measure();
if (score > best) {
  [best, idleSteps] = [score, 0];
} else if (++idleSteps >= 6) {
  return stop("no_progress");
}`,
  },
});
