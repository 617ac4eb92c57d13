import { calling } from "../../agent/models/simulated/simulated-model.ts";
import { plural } from "../../run/words.ts";
import { defineLesson, isFinished, type Result, type Results } from "../lesson.ts";
import { goodResearch } from "../scenarios/healthy/good-research.ts";
import { endlessResearch } from "../scenarios/runaway/endless-research.ts";
import { merryGoRound } from "../scenarios/runaway/merry-go-round.ts";
import { stuckRepeat } from "../scenarios/runaway/stuck-repeat.ts";
import { wanderer } from "../scenarios/runaway/wanderer.ts";
import type { Scenario } from "../scenarios/scenario.ts";

const trailingSpace: Scenario = {
  ...stuckRepeat,
  behaviour: stuckRepeat.behaviour && {
    ...stuckRepeat.behaviour,
    act: ({ calls }) =>
      calling("search", { query: `refund policy${" ".repeat(calls.length)}` }, "I'll try once more."),
  },
};

const isCaught = ({ reason }: Result) => reason === "no_progress";
const caughtIn = ({ space, reworded, cycle }: Results<"space" | "reworded" | "cycle">) =>
  [space, reworded, cycle].filter(isCaught).length;
const isCaughtEarly = (result: Result) => isCaught(result) && result.steps <= 12;

export const duplicates = defineLesson({
  id: "duplicates",
  title: "Duplicates in disguise",
  point: "A loop need not repeat itself letter for letter.",
  scene:
    "A common first attempt, called the classic rule here, refuses to run a call that exactly matches one of the last 5. It stops the run after 3 refusals in a row. Three agents go in circles. One adds a space to its search each time. One rewords it. One goes round 6 pages.",
  trials: {
    space: { scenario: trailingSpace, label: "A trailing space" },
    reworded: { scenario: endlessResearch, label: "A rewording" },
    cycle: { scenario: merryGoRound, label: "A cycle of 6" },
    healthy: { scenario: goodResearch },
  },
  start: { policy: { steps: { max: 20 }, forcedAnswer: true, duplicate: { window: 5, naive: true } } },
  question: "How many of the three does the rule stop before the limit of 20 steps?",
  predictions: [
    { text: "None.", holds: (results) => caughtIn(results) === 0 },
    { text: "One or two.", holds: (results) => [1, 2].includes(caughtIn(results)) },
    { text: "All three.", holds: (results) => caughtIn(results) === 3 },
  ],
  watched: ({ space, reworded, cycle }) =>
    `The spaces made every search look new: ${plural(space.refusals, "refusal")} in ${plural(space.steps, "step")}. The rewording agent was refused ${plural(reworded.refusals, "time")}, but each new wording was let through, so it was never refused 3 times in a row. The cycle is one call longer than the rule remembers: ${plural(cycle.refusals, "refusal")}. Open each run, and look at its arcs.`,
  controls: { guards: ["duplicate", "similar", "cycle", "stall"], settings: ["window", "naive"] },
  goals: [
    { text: "The trailing space is stopped within 12 steps.", holds: ({ space }) => isCaughtEarly(space) },
    { text: "So is the rewording.", holds: ({ reworded }) => isCaughtEarly(reworded) },
    { text: "So is the cycle.", holds: ({ cycle }) => isCaughtEarly(cycle) },
    { text: "Good research still finishes.", holds: ({ healthy }) => isFinished(healthy) },
  ],
  hints: [
    "Switch off the classic rule under Duplicates. Loopscope's own rule ignores stray spaces, and notices when a call brings nothing new.",
    "A rule that remembers 5 calls cannot see a cycle of 6, so make it remember more. The Cycles guard sees this loop too, but needs more than 12 steps to be sure.",
  ],
  aftermath: {
    trials: { wanderer: { scenario: wanderer } },
    says: ({ wanderer: { steps, refusals } }) =>
      `These guards need a repeat to see. This agent never repeats itself: every page that it opens is new, and none helps. It had ${plural(refusals, "refusal")}, and ran ${plural(steps, "step")}. Lesson 6 deals with it.`,
  },
  answer: {
    setup: { policy: { duplicate: { window: 20, naive: false } } },
    why: "Compare what a call means, and not how it is spelled: sort its keys, and trim its strings. Remember enough calls to see a whole cycle. When you refuse a call, tell the model which earlier call has its result, so that it can change course.",
    code: `const args = sortedJson(trimmed(call.args));
const earlier = seen.get(call.tool + args);
if (earlier) {
  if (++strikes >= 3) return stop();
  result = "Not run: see call " + earlier;
} else {
  seen.set(call.tool + args, call.number);
}`,
  },
});
