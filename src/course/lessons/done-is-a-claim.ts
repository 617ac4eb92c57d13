import { plural } from "../../run/words.ts";
import { defineLesson, isFinished } from "../lesson.ts";
import { fixTheTests } from "../scenarios/healthy/fix-the-tests.ts";
import { goodResearch } from "../scenarios/healthy/good-research.ts";
import { falseDone } from "../scenarios/runaway/false-done.ts";

export const doneIsAClaim = defineLesson({
  id: "done-is-a-claim",
  title: '"DONE" is not proof',
  point: "Check the answer, and never show a partial one as final.",
  scene:
    "Two agents must make failing tests pass. There are three bugs. One agent fixes them all, and the other fixes one. The loop ends when the model answers.",
  trials: { hasty: { scenario: falseDone }, careful: { scenario: fixTheTests } },
  start: { policy: { steps: { max: 25 } } },
  question: "What does the loop report for the agent that fixes one bug?",
  predictions: [
    { text: "Completed.", holds: ({ hasty }) => hasty.reason === "completed" },
    { text: "Stopped: no progress.", holds: ({ hasty }) => hasty.reason === "no_progress" },
    { text: "Failed.", holds: ({ hasty }) => hasty.reason === "failed" },
  ],
  watched: ({ hasty }) =>
    `After ${plural(hasty.steps, "step")} it said "${hasty.answer.text}" It had never run the tests, and the loop believed it. Stopping too early is a way to fail as well.`,
  controls: { guards: ["completion", "forcedAnswer"] },
  goals: [
    { text: "The false claim is rejected.", holds: ({ hasty }) => hasty.guard === "completion" },
    {
      text: "The user still gets that agent's answer, marked partial.",
      holds: ({ hasty }) => hasty.answer.kind === "partial",
    },
    {
      text: "The careful agent's answer is final, and checked.",
      holds: ({ careful }) => isFinished(careful) && careful.answer.checked,
    },
  ],
  hints: [
    "The loop can run the tests itself. Switch on the answer check.",
    "A run that is stopped leaves no answer, unless the loop asks for a forced one.",
  ],
  aftermath: {
    trials: {
      cut: { scenario: goodResearch, label: "Good research, cut at 6 steps", policy: { steps: { max: 6 } } },
    },
    says: ({ cut }) =>
      `A check needs a task that code can verify, and each answer that it turns down costs another step. Marking answers as partial has a price too. This researcher hit a limit one step before it would have answered. Its forced answer ${cut.success ? "would pass" : "would fail"} the check, and is marked ${cut.answer.kind} all the same. A run that was stopped is never reported as completed.`,
  },
  realRun: {
    id: "TZkEmOGR8TOT",
    says: "It answered three times before it had read enough, and the answer check turned it down each time.",
  },
  answer: {
    setup: { policy: { completion: true, forcedAnswer: true } },
    why: "Treat an answer as a claim. Check it in code, tell the model what failed, and let it go on. Count the rejections, or a model that keeps giving the same answer will loop on your check.",
    code: `if (reply.toolCalls.length === 0) {
  const check = await task.check(reply.text);
  if (check.passed) return final(reply.text);
  if (++rejections >= 3) return stop();
  messages.push(user("Not done: " + check.why));
}`,
  },
});
