import { formatUsd, plural } from "../../run/words.ts";
import { defineLesson, isFinished } from "../lesson.ts";
import { endlessResearch } from "../scenarios/runaway/endless-research.ts";
import { stuckRepeat } from "../scenarios/runaway/stuck-repeat.ts";

export const thePrompt = defineLesson({
  id: "the-prompt",
  title: "What the prompt can do",
  point: "A good prompt prevents many loops, but it cannot stop one.",
  scene:
    'The researcher\'s prompt says "Be thorough. Make sure that you have missed nothing." A second agent looks for a page that its search cannot find. The only guard is a limit of 15 steps, with no forced answer.',
  trials: { research: { scenario: endlessResearch }, stuck: { scenario: stuckRepeat } },
  start: { policy: { steps: { max: 15 } } },
  question: "When does the researcher decide that it has missed nothing?",
  predictions: [
    {
      text: "Once it has read the main pages.",
      holds: ({ research }) => research.reason === "completed" && research.steps < 8,
    },
    {
      text: "Once its searches bring nothing new.",
      holds: ({ research }) => research.reason === "completed" && research.steps >= 8,
    },
    { text: "Never. The limit stops it.", holds: ({ research }) => research.guard === "steps" },
  ],
  watched: ({ research, stuck }) =>
    `Both ran into the limit, spent ${formatUsd(research.dayUsd + stuck.dayUsd)} between them, and gave no answer. The researcher had no way to tell when it was done. The other agent did not know that its steps were running out, or that it was allowed to give up.`,
  controls: { guards: [], switches: ["defineDone", "stateLimits", "allowPartial"] },
  goals: [
    { text: "The researcher finishes by itself.", holds: ({ research }) => isFinished(research) },
    {
      text: "The stuck agent answers within the limit, and admits that the answer is partial.",
      holds: ({ stuck }) => stuck.answer.kind === "partial" && stuck.steps > 1,
    },
  ],
  hints: [
    "Give the researcher a finish line that it can check for itself.",
    "Tell the stuck agent its limits, and it answers in time. But it calls that answer final, unless the prompt also allows a partial one.",
  ],
  aftermath: {
    trials: { stuck: { scenario: stuckRepeat, label: "The prompt alone", policy: { steps: false } } },
    says: ({ stuck }) =>
      `A prompt can describe a limit, but cannot enforce it. Here is the stuck agent with your switches and no guard, so its prompt says that it has no limit. It knows what done means, but cannot get there. It ran for ${plural(stuck.steps, "step")} and cost ${formatUsd(stuck.costUsd)}. A real model may also ignore what it is told, which this simulated one never does.`,
  },
  realRun: {
    id: "0KNeZXdzm9Ys",
    says: "Its prompt said never to give up, and it repeated a failing call. After a guard's warning and a reflection, it tried another tool and finished.",
  },
  answer: {
    setup: { policy: {}, switches: { defineDone: true, stateLimits: true, allowPartial: true } },
    why: "Three sentences prevent many loops, and cost almost nothing. But an instruction to stop fades as the conversation grows: it stays at the top, while each lap adds one more example of going on. The simulated agent never forgets, and real ones do. Keep the guards for the runs where they do not.",
    code: `const system = \`
You are done when you can name three metrics.
You have at most \${maxSteps} steps.
If you cannot finish, begin with "PARTIAL:"
and say what is unverified.\`;`,
  },
});
