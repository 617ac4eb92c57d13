import { eventsOf } from "../../run/events.ts";
import { formatUsd, plural } from "../../run/words.ts";
import { defineLesson, isFinished, type Result } from "../lesson.ts";
import { endlessReview, fairReview } from "../scenarios/runaway/endless-review.ts";

const lapsOf = ({ run }: Result) =>
  eventsOf(run.events, "user-said").filter(({ injected }) => !injected).length;

export const outsideTheLoop = defineLesson({
  id: "outside-the-loop",
  title: "Put the limit outside the loop",
  point: "A limit that starts again on every lap is no limit.",
  scene:
    "A writer drafts an announcement, and a second model judges it. Whenever this critic has a note, the program starts the writer afresh, as a retry wrapper would. Each start is a new turn, with a limit of 5 steps and a budget of $0.05. One critic is never satisfied. Another approves the fourth draft.",
  trials: {
    endless: { scenario: endlessReview, label: "Never satisfied" },
    fair: { scenario: fairReview, label: "Satisfied in the end" },
  },
  start: {
    policy: { steps: { max: 5 }, cost: { maxUsd: 0.05, check: "after", per: "turn" }, duplicate: true },
  },
  caller: [
    "// The program that calls the loop below:",
    "do { steps = spentThisTurn = 0; await theLoop(note); }",
    "while ((note = await critic(draft)));",
  ],
  question: "Which guard stops the writer whose critic is never satisfied?",
  predictions: [
    { text: "The limit of 5 steps.", holds: ({ endless }) => endless.guard === "steps" },
    { text: "The budget of $0.05.", holds: ({ endless }) => endless.guard === "cost" },
    { text: "None. No single lap reaches a limit.", holds: ({ endless }) => endless.guard === null },
  ],
  watched: ({ endless }) =>
    `It went round ${plural(lapsOf(endless), "time")}, for ${plural(endless.steps, "step")} and ${formatUsd(endless.costUsd)}, and ended only because the simulation has no more notes for it. No lap came near a limit, and each one started the counts again. A model that is asked for a fault will find one, so a judge's approval is no limit.`,
  controls: { guards: ["steps", "cost"], settings: ["per"] },
  goals: [
    { text: "The endless review costs under $0.10.", holds: ({ endless }) => endless.dayUsd < 0.1 },
    { text: "The fair review still gets its approval.", holds: ({ fair }) => isFinished(fair) },
  ],
  hints: [
    "A lower step limit ends the first lap, or no lap at all. Which count could go on from one lap to the next?",
    "Count the cost budget for the whole run, and not for each turn.",
  ],
  aftermath: {
    trials: {
      endless: { scenario: endlessReview, label: "Never satisfied" },
      fair: { scenario: fairReview, label: "Satisfied in the end" },
      loose: { scenario: endlessReview, label: "Never satisfied, as it was", policy: { cost: false } },
    },
    says: ({ endless, fair, loose }) =>
      `The endless review still fails, and now does so cheaply. So judge a limit by the cost per success, which includes the runs that fail. These two tasks give one success. Together they cost ${formatUsd(fair.dayUsd + loose.dayUsd)} before your fix, and ${formatUsd(fair.dayUsd + endless.dayUsd)} after it.`,
  },
  answer: {
    setup: { policy: { cost: { maxUsd: 0.05, check: "after", per: "run" } } },
    why: "Make the budget once, outside every loop that can start the agent again, and hand it in. For a program that you cannot change, loopscope watch --budget puts one ceiling over all its calls.",
    code: `const budget = { leftUsd: 0.05 }; // not inside the loop
while (budget.leftUsd > 0) {
  draft = await writer(draft, note, budget);
  note = await critic(draft, budget);
  if (!note) return final(draft);
}
return partial(draft);`,
  },
});
