import { formatDuration, formatUsd, plural } from "../../run/words.ts";
import { defineLesson, isFinished } from "../lesson.ts";
import { slowJob } from "../scenarios/healthy/slow-job.ts";
import { endlessResearch } from "../scenarios/runaway/endless-research.ts";

export const noBrakes = defineLesson({
  id: "no-brakes",
  title: "What stops the loop?",
  point: "The model has no clock and no meter.",
  scene:
    "An agent is a loop: ask the model, run the tool that it asks for, show it the result, and ask again. Each time round is a step. This agent researches a question, and is told to be thorough. A guard is code that can stop the loop, and this loop has none.",
  trials: { research: { scenario: endlessResearch } },
  start: { policy: {} },
  question: "The answer is in a handbook that the agent can search. How does the run end?",
  predictions: [
    { text: "It reads the pages and answers.", holds: ({ research }) => research.reason === "completed" },
    {
      text: "It notices that it is repeating itself, and gives up.",
      holds: ({ research }) => research.reason === "no_progress",
    },
    {
      text: "It does not end until something outside cuts it off.",
      holds: ({ research }) => research.guard === "fuse",
    },
  ],
  watched: ({ research: { steps, costUsd, elapsedMs } }) =>
    `It took ${plural(steps, "step")}, ${formatDuration(elapsedMs)} and ${formatUsd(costUsd)}, and left no answer. It would still be running but for the safety stop, a last limit that Loopscope puts on any run without a step limit. Each arc in the map joins a call to an earlier one that it repeats. The model cannot tell what this costs: it sees only the messages, with no clock and no bill.`,
  controls: { guards: ["cost", "deadline"] },
  goals: [
    { text: "It costs under $0.25.", holds: ({ research }) => (research.costUsd ?? Infinity) < 0.25 },
    { text: "It ends within 3 minutes.", holds: ({ research }) => research.elapsedMs <= 180_000 },
    {
      text: "It still gets its first 5 steps, in which it learns something.",
      holds: ({ research }) => research.steps >= 5,
    },
  ],
  hints: [
    "The model cannot keep time or count money, so the loop must. Switch on a guard, and run again.",
    "A guard starts with a generous limit. Drag its slider down: try a deadline of 2 minutes.",
  ],
  aftermath: {
    trials: { job: { scenario: slowJob } },
    says: ({ job }) =>
      isFinished(job)
        ? `Here are your limits on healthy work: an agent that waits for a slow job. It finished after ${formatDuration(job.elapsedMs)}, but the same limits would cut off a much slower job. A limit cannot tell waiting from looping. And the researcher still left no answer.`
        : `Here are your limits on healthy work: an agent that waits for a slow job. They cut it off after ${formatDuration(job.elapsedMs)}. A limit cannot tell waiting from looping. And the researcher still left no answer.`,
  },
  realRun: {
    id: "UX5SBsWGsG_U",
    says: "With no guards, it made the same failing call 89 times. It stopped only when the conversation had grown too long for it to read.",
  },
  answer: {
    setup: { policy: { cost: { maxUsd: 0.2 }, deadline: { maxSeconds: 120 } } },
    why: "Count time and money in your own code, outside the model. Such limits know nothing of the task, but they work whatever the model does.",
    code: `while (true) {
  if (spentUsd >= maxUsd) return stop("cost");
  if (Date.now() >= endMs) return stop("time");
  const reply = await model(messages);
  spentUsd += costOf(reply.usage);
  // ...run its tool calls
}`,
  },
});
