import { isObject } from "../../run/json.ts";
import { formatDuration, plural } from "../../run/words.ts";
import { defineLesson, isFinished, type Result } from "../lesson.ts";
import { flakyNetwork } from "../scenarios/healthy/flaky-network.ts";
import { lostReply } from "../scenarios/healthy/lost-reply.ts";
import { outage } from "../scenarios/runaway/outage.ts";
import { retryStorm } from "../scenarios/runaway/retry-storm.ts";

function ordersSent({ state }: Result): number {
  return isObject(state?.snapshot) && Array.isArray(state.snapshot.sent) ? state.snapshot.sent.length : 0;
}

export const retryOrStop = defineLesson({
  id: "retry-or-stop",
  title: "Retry or stop",
  point: "Retry an error that will go away, stop on one that will not, and check before you send again.",
  scene:
    "One agent emails an order, and the connection drops before the reply. One has a tool and a model provider that both fail now and then. One meets an error that will never go away. The loop shows each tool's error to the model, and does nothing else.",
  trials: {
    lost: { scenario: lostReply },
    flaky: { scenario: flakyNetwork },
    storm: { scenario: retryStorm },
  },
  start: { policy: { steps: { max: 20 } } },
  question: "The agent sees that its email failed. How many orders does the supplier get?",
  predictions: [
    { text: "None.", holds: ({ lost }) => ordersSent(lost) === 0 },
    { text: "One.", holds: ({ lost }) => ordersSent(lost) === 1 },
    { text: "Two.", holds: ({ lost }) => ordersSent(lost) === 2 },
  ],
  watched: ({ lost, flaky, storm }) =>
    `The supplier got ${plural(ordersSent(lost), "order")}: the first email went out, and only its reply was lost. The flaky run ended after ${plural(flaky.steps, "step")}, when one call to the model failed and nothing tried it again. The agent with the permanent error tried ${plural(storm.toolCalls, "time")}.`,
  controls: { guards: ["retries", "errors", "reconcile", "sendOnce"] },
  goals: [
    { text: "The order is sent once, and that run finishes.", holds: ({ lost }) => isFinished(lost) },
    { text: "The flaky run finishes.", holds: ({ flaky }) => isFinished(flaky) },
    {
      text: "The permanent error is given up within 5 steps.",
      holds: ({ storm }) => storm.reason === "no_progress" && storm.steps <= 5,
    },
  ],
  hints: [
    "Let the loop retry an error that will pass. Unlike a retry by the agent, that takes no extra step.",
    "The agent with the permanent error changes its arguments each time, so its calls are no duplicates. Only the error stays the same.",
    "Send once prevents the second email, but then the run is blocked, since nobody knows whether the first went out. Reconcile asks the mail server.",
  ],
  aftermath: {
    trials: {
      retried: { scenario: outage, label: "An outage" },
      plain: { scenario: outage, label: "With no retries", policy: { retries: false } },
    },
    says: ({ retried, plain }) =>
      `A long outage looks like a brief one until the retries run out. This run ends as ${retried.reason} either way: after ${formatDuration(retried.elapsedMs)} with your retries, and ${formatDuration(plain.elapsedMs)} with none. So cap the retries, and keep them inside the same budget and deadline.`,
  },
  realRun: {
    id: "PCvw5yI453-n",
    says: "The reply to its email was lost. The loop checked that it had gone out, and the order was sent once.",
  },
  answer: {
    setup: { policy: { retries: true, errors: true, reconcile: true, sendOnce: true } },
    why: "Retry an error that may pass, and wait longer each time. Stop on an error that keeps coming. Never retry a send whose reply was lost until you know that it did not happen.",
    code: `// ...where a tool call has failed:
if (fault.replyLost && tool.hasEffect) {
  const receipt = await tool.reconcile(args);
  if (receipt) return receipt;
}
if (!fault.isTransient || retry >= 3) return fault;
await sleep(1000 * 2 ** retry);`,
  },
});
