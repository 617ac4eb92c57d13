import { nameCalls, plural } from "../../run/words.ts";
import { defineLoopGuard } from "../guard.ts";
import { isProgress, isWaiting } from "../observation.ts";
import { patienceFor, Tally } from "./stretch.ts";

export const stall = defineLoopGuard("stall", ["refusal", "result", "loss"], ({ max, pollPatience }) => {
  let [idle, waits] = [new Tally(), new Tally()];

  return (seen) => {
    if (seen.type === "loss") {
      idle.takeBack(seen.calls);
      return undefined;
    }
    if (seen.type === "refusal" || (seen.gain === "nothing" && !isWaiting(seen))) {
      return idle.add(seen).judge(seen.type === "result" ? max * patienceFor(seen) : max, (calls) => ({
        sentence: `${nameCalls(calls)} brought no new evidence and changed nothing.`,
        advice: "Change your approach, or answer with what you have.",
      }));
    }
    if (isWaiting(seen)) {
      return waits.add(seen).judge(pollPatience, (calls) => ({
        sentence: `${seen.tool} did not change in ${plural(calls.length, "poll")}.`,
        advice:
          "Stop waiting: find out why it is stuck, or answer with what you have and say what is unfinished.",
      }));
    }
    if (isProgress(seen) && idle.tries + waits.tries > 0) [idle, waits] = [new Tally(), new Tally()];
    return undefined;
  };
});
