import { flakyNetwork } from "../../scenarios/healthy/flaky-network.ts";
import { lostReply } from "../../scenarios/healthy/lost-reply.ts";
import { outage } from "../../scenarios/runaway/outage.ts";
import { retryStorm } from "../../scenarios/runaway/retry-storm.ts";
import { isObject } from "../../trace/json.ts";
import { formatDuration, plural } from "../../trace/words.ts";
import { defineLesson, isFinished, type Result } from "../lesson.ts";

function ordersSent({ state }: Result): number {
  return isObject(state?.snapshot) && Array.isArray(state.snapshot.sent) ? state.snapshot.sent.length : 0;
}

export const retryOrStop = defineLesson({
  id: "retry-or-stop",
  title: "Retry or stop",
  point: "Faults come in three kinds: passing, permanent, and in doubt.",
  scene:
    "One agent emails an order, and the connection drops before the reply. One works over a network that fails now and then. One meets an error that will never go away. The loop shows each tool's error to the model, and does nothing else.",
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
    `The supplier got ${plural(ordersSent(lost), "order")}: the first email went out, and only its reply was lost. The flaky run ended as ${flaky.reason} on a fault that a second try would have cleared. And the permanent error was tried ${plural(storm.toolCalls, "time")}.`,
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
    "A passing fault should be retried by the loop, where it costs no model call.",
    "The stormy agent changes its arguments each time. What stays the same is the error.",
    "Send once alone blocks the run, because nobody knows what happened. Reconcile asks the mail server.",
  ],
  aftermath: {
    trials: {
      retried: { scenario: outage, label: "An outage" },
      plain: { scenario: outage, label: "With no retries", policy: { retries: false } },
    },
    says: ({ retried, plain }) =>
      `An outage looks like a passing fault until the retries run out. This run ends as ${retried.reason} either way: after ${formatDuration(retried.elapsedMs)} with your retries, and ${formatDuration(plain.elapsedMs)} with none. So cap the retries, and keep them inside the same budget and deadline.`,
  },
  answer: {
    setup: { policy: { retries: true, errors: true, reconcile: true, sendOnce: true } },
    why: "Retry a passing fault, with a growing wait. Stop on an error that keeps coming. Never retry a send whose reply was lost until you know that it did not happen.",
    code: `// ...where a tool call has failed:
if (fault.replyLost && tool.hasEffect) {
  const receipt = await tool.reconcile(args);
  if (receipt) return receipt;
}
if (!fault.passing || retry >= 3) return fault;
await sleep(1000 * 2 ** retry);`,
  },
});
