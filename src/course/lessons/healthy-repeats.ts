import { plural } from "../../run/words.ts";
import { defineLesson, isFinished } from "../lesson.ts";
import { fixTheTests } from "../scenarios/healthy/fix-the-tests.ts";
import { longList } from "../scenarios/healthy/long-list.ts";
import { slowJob } from "../scenarios/healthy/slow-job.ts";
import { stuckRepeat } from "../scenarios/runaway/stuck-repeat.ts";

export const healthyRepeats = defineLesson({
  id: "healthy-repeats",
  title: "Repeats that are healthy",
  point: "Make an exception for one tool, and stay strict with the rest.",
  scene:
    "Good work repeats itself too. One agent polls a job, which means asking until it is done. One pages through a list, and one runs the same tests after each edit. A fourth agent really is stuck. The classic rule from lesson 4 is on.",
  trials: {
    polling: { scenario: slowJob, label: "Polling" },
    paging: { scenario: longList, label: "Paging" },
    retesting: { scenario: fixTheTests, label: "Retesting" },
    stuck: { scenario: stuckRepeat },
  },
  start: { policy: { steps: { max: 40 }, duplicate: { window: 5, naive: true } } },
  question: "Which healthy agent does the rule let finish?",
  predictions: [
    { text: "The one that polls.", holds: ({ polling }) => isFinished(polling) },
    { text: "The one that pages.", holds: ({ paging }) => isFinished(paging) },
    { text: "The one that retests.", holds: ({ retesting }) => isFinished(retesting) },
  ],
  watched: ({ polling, paging, retesting }) =>
    `Paging finished in ${plural(paging.steps, "step")}, since each call asks for a different page. Polling was stopped after ${plural(polling.steps, "step")}, and retesting after ${retesting.steps}. Both were right to repeat a call: a job moves on by itself, and an edit changes what the tests say.`,
  controls: { guards: ["duplicate"], settings: ["window", "naive"], tools: ["get_job", "run_tests"] },
  goals: [
    {
      text: "All three healthy agents finish.",
      holds: ({ polling, paging, retesting }) => [polling, paging, retesting].every(isFinished),
    },
    {
      text: "The stuck agent is still stopped within 4 steps.",
      holds: ({ stuck }) => stuck.reason === "no_progress" && stuck.steps <= 4,
    },
  ],
  hints: [
    "Let Duplicates allow more repeats, or switch it off, and watch what that does to the stuck agent.",
    "Only get_job and run_tests are misjudged. Mark those two as exempt, so that the rule leaves them alone.",
  ],
  aftermath: {
    trials: {
      stuck: {
        scenario: stuckRepeat,
        label: "Stuck on an exempt tool",
        policy: { tools: { search: { exempt: true } } },
      },
    },
    says: ({ stuck }) =>
      `An exempt tool is a blind spot. Here the stuck agent's search is exempt, and it runs ${plural(stuck.steps, "step")} before a limit stops it. A job that hangs would do the same. So give such a tool a limit of its own, or use a rule that looks at results.`,
  },
  realRun: {
    id: "85oTqjTv5opW",
    says: "It asked after one job 11 times, and finished the task. No guard got in its way.",
  },
  answer: {
    setup: {
      policy: {
        tools: { get_job: { exempt: true, maxCalls: 30 }, run_tests: { exempt: true, maxCalls: 10 } },
      },
    },
    why: "Give each tool that may repeat a rule of its own, and keep the strict rule for the rest. Switching off the classic rule passes too. Loopscope's own rule allows a repeat when the result may have changed, as it may after an edit or while a job runs.",
    code: `const rule = rules[call.tool];
if (rule?.exempt) {
  if (++rule.calls > rule.maxCalls) return stop();
} else if (recent.includes(signature)) {
  refuse(call);
}`,
  },
});
