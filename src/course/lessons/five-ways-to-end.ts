import { calling } from "../../agent/models/simulated/simulated-model.ts";
import { resultsOf } from "../../agent/models/simulated/view.ts";
import { formatUsd, plural } from "../../run/words.ts";
import { defineLesson, isFinished } from "../lesson.ts";
import { goodResearch } from "../scenarios/healthy/good-research.ts";
import { longList } from "../scenarios/healthy/long-list.ts";
import { outOfPhase } from "../scenarios/runaway/out-of-phase.ts";
import { outage } from "../scenarios/runaway/outage.ts";
import { stuckRepeat } from "../scenarios/runaway/stuck-repeat.ts";
import type { Scenario } from "../scenarios/scenario.ts";

const TIP = "If a page is hard to find, try the id help/returns.";

/** It is stuck until it is given the tip. */
const stuckUntilTold: Scenario = {
  ...stuckRepeat,
  behaviour: stuckRepeat.behaviour && {
    ...stuckRepeat.behaviour,
    act(view) {
      if (!view.text.includes(TIP)) return calling("search", { query: "refund policy" }, "I'll look it up.");
      return resultsOf(view, "read_page").length > 0
        ? "answer"
        : calling("read_page", { id: "help/returns" }, "I'll try that page.");
    },
    answer: (view) => resultsOf(view, "read_page")[0]?.text ?? "I found no page about refunds.",
  },
};

const WAYS_ON = {
  again: { label: "Say “continue”", resumption: { message: "Continue" } },
  tell: { label: "Tell it something new", resumption: { message: TIP } },
  fund: {
    label: "Raise its budget",
    resumption: { message: "You have more money now." },
    policy: { cost: { maxUsd: 2 } },
  },
  decide: { label: "Approve or refuse its last call", resumption: { isApproved: false } },
  mend: { label: "Mend what broke", resumption: { isCauseFixed: true } },
};

export const fiveWaysToEnd = defineLesson({
  id: "five-ways-to-end",
  title: "Five ways to end",
  point: "Say why a run ended, since each ending needs something else to go on.",
  scene:
    "A run ends as completed, no progress, budget exceeded, blocked or failed. Its record holds that reason, the evidence, the answer so far and what is left of each budget. Here are five agents. The first is stuck on one search. Its limit is 3 steps, and the call of its third step is also one repeat too many.",
  trials: {
    stuck: { scenario: stuckUntilTold, label: "Stuck", policy: { steps: { max: 3 } }, waysOn: WAYS_ON },
    list: {
      scenario: longList,
      label: "Short of money",
      policy: { cost: { maxUsd: 0.02, check: "after" } },
      waysOn: WAYS_ON,
    },
    note: { scenario: outOfPhase, label: "Skips a review", waysOn: WAYS_ON },
    down: { scenario: outage, waysOn: WAYS_ON },
    good: { scenario: goodResearch },
  },
  start: {
    policy: { steps: { max: 25 }, duplicate: true, permissions: true, completion: true, retries: true },
  },
  question: "Two limits are used up in one step. Which reason does the stuck run's record give?",
  predictions: [
    { text: "Budget exceeded.", holds: ({ stuck }) => stuck.reason === "budget_exceeded" },
    { text: "No progress.", holds: ({ stuck }) => stuck.reason === "no_progress" },
    { text: "Failed.", holds: ({ stuck }) => stuck.reason === "failed" },
  ],
  watched: ({ list, note }) =>
    `The repeat was caught within step 3, and the step limit would be checked only before step 4. Every step has this order: budget exceeded, failed, completed, blocked, no progress. Each record holds its own evidence: the repeated calls, the ${formatUsd(list.costUsd)} spent, the blocked call ${note.evidence.calls.join(", ")}, the provider's error, or a checked answer.`,
  controls: { guards: [] },
  goals: [
    { text: "The stuck run goes on and finishes.", holds: ({ stuck }) => isFinished(stuck) },
    { text: "So does the one that was short of money.", holds: ({ list }) => isFinished(list) },
    { text: "So does the blocked one.", holds: ({ note }) => isFinished(note) },
    { text: "So does the one that failed.", holds: ({ down }) => isFinished(down) },
  ],
  hints: [
    "Open each run's record with “See the details”. What was the run short of?",
    "No progress needs news, and a spent budget needs more. A block needs a person's decision, and a failure needs a repair.",
  ],
  aftermath: {
    trials: {
      stuck: { scenario: stuckUntilTold, label: "Stuck, and given more money", wayOn: WAYS_ON.fund },
    },
    says: ({ stuck }) =>
      `Each of those needed a person, and the wrong help only adds to the bill. This stuck run was given more money. It took ${plural(stuck.steps, "step")} in all, and ended as it had before. A loop that returns one "error" for every ending leaves its caller to guess like that.`,
  },
  answer: {
    setup: { policy: {}, waysOn: { stuck: "tell", list: "fund", note: "decide", down: "mend" } },
    why: "Return a record with the reason, and test every ending. That needs no real model: a scripted one gives the same replies each time, for nothing.",
    code: `test("a stuck agent is stopped", async () => {
  const model = () => ({ calls: [search("refunds")] });
  const record = await runAgent({ model, maxSteps: 25 });
  expect(record.reason).toBe("no_progress");
  expect(record.steps).toBeLessThan(5);
});`,
  },
});
