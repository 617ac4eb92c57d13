import { formatUsd, plural } from "../../run/words.ts";
import { defineLesson, isFinished } from "../lesson.ts";
import { longList } from "../scenarios/healthy/long-list.ts";
import { endlessResearch } from "../scenarios/runaway/endless-research.ts";

export const stepLimit = defineLesson({
  id: "step-limit",
  title: "A step limit, and a forced answer",
  point: "A partial answer beats an exception.",
  scene:
    "Many agent frameworks give a run a budget of steps, and throw an exception when it is used up. Here is the same researcher, with a limit of 25 steps.",
  trials: { research: { scenario: endlessResearch } },
  start: { policy: { steps: { max: 25 } } },
  question: "The limit is reached. What does the user get?",
  predictions: [
    { text: "A full answer.", holds: ({ research }) => research.answer.kind === "final" },
    { text: "What the agent had found so far.", holds: ({ research }) => research.answer.kind === "partial" },
    { text: "Nothing.", holds: ({ research }) => research.answer.kind === "none" },
  ],
  watched: ({ research: { steps, costUsd } }) =>
    `The run was stopped after ${plural(steps, "step")}, and the user paid ${formatUsd(costUsd)} for no answer. Yet the agent had read useful pages in its first few steps. That work was thrown away.`,
  controls: { guards: ["steps", "forcedAnswer"] },
  goals: [
    { text: "It stops within 10 steps.", holds: ({ research }) => research.steps <= 10 },
    {
      text: "The user gets an answer that names a metric.",
      holds: ({ research }) => /faithful/i.test(research.answer.text ?? ""),
    },
  ],
  hints: [
    "After a stop, the loop can ask the model once more, with its tools switched off. The reply is called a forced answer.",
    "Switch on the forced answer. Lower the limit, but leave the agent enough steps to read a page or two.",
  ],
  aftermath: {
    trials: { list: { scenario: longList } },
    says: ({ list }) =>
      `Here is your limit on an agent that pages through a long list, and learns something at every step. It ${isFinished(list) ? "finished" : "was cut off"} after ${plural(list.steps, "step")}. No one number fits both jobs. A step limit is a safety net: set it above your longest good run, and catch loops by what they do.`,
  },
  realRun: {
    id: "dFiYlR4ea2YL",
    says: "A guard stopped it at step 3, and its forced answer advises on a tax formula that it had never read. That is why a forced answer is marked partial.",
  },
  answer: {
    setup: { policy: { steps: { max: 8 }, forcedAnswer: true } },
    why: "At the limit, make one last call in which no tool may be used. Ask for the best answer so far, and mark it partial, so that nobody takes it for finished work.",
    code: `for (let step = 0; step < maxSteps; step++) {
  // ...one step, which may return a final answer
}
messages.push(user("Answer now. Use no tool."));
const { text } = await model(messages, {
  toolChoice: "none",
});
return { kind: "partial", text };`,
  },
});
