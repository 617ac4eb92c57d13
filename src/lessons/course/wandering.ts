import { spendingOf } from "../../analysis/spending.ts";
import { Timeline } from "../../analysis/timeline.ts";
import { PRESETS } from "../../guards/presets.ts";
import { longList } from "../../scenarios/healthy/long-list.ts";
import { slowJob } from "../../scenarios/healthy/slow-job.ts";
import { wanderer } from "../../scenarios/runaway/wanderer.ts";
import { formatPercent, formatUsd, plural } from "../../trace/words.ts";
import { defineLesson, isFinished, type Result } from "../lesson.ts";

function reflectionShareOf({ run, costUsd }: Result): string {
  return formatPercent(
    spendingOf(new Timeline(PRESETS.balanced).catchUp(run.events)).reflection / (costUsd ?? 1),
  );
}

export const wandering = defineLesson({
  id: "wandering",
  title: "Wandering",
  point: "New is not the same as useful.",
  scene:
    "This agent must find out why checkout failed. It browses old tickets, one after another. Every guard against repeats is on, and the limit is 30 steps.",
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
    "Reflection asks the model what it still lacks. If it names the same thing twice, it is getting nowhere.",
    "The task's measure counts relevant sources, and needs no model call.",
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
      `Healthy runs pay for reflection too. Here is the long list both ways. With a reflection every 3 steps it cost ${formatUsd(reflecting.costUsd)}, and ${reflectionShareOf(reflecting)} of that went on ${plural(reflecting.modelCalls - reflecting.steps, "extra call")}. With the measure it cost ${formatUsd(measuring.costUsd)}. But not every task has a measure.`,
  },
  answer: {
    setup: { policy: { measure: { steps: 6 } } },
    why: "Where code can measure progress, as relevant sources or failing tests, stop when the best value has not improved for some steps. It is free, and the model cannot talk its way past it. Where nothing can be measured, pay for reflection.",
    code: `const score = task.measure();
if (score > best) {
  [best, idleSteps] = [score, 0];
} else if (++idleSteps >= 6) {
  return stop("no_progress");
}`,
  },
});
