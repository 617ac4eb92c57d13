import { nameCalls, plural } from "../../run/words.ts";
import { defineGuard, type Refusal } from "../guard.ts";
import { hasContent, isProgress, isWaiting, type ResultSeen } from "../observation.ts";
import { counted, range, whole } from "../setting.ts";
import { NOTHING_NEW } from "./going-nowhere.ts";
import type { Pattern } from "./pattern.ts";
import { leewayFor, patienceFor, type Description, type Stretch } from "./stretch.ts";

/** A run that ends on this many unchanged polls was in a loop. A wait that ends in progress may take far more. */
const LOOP_POLLS = 10;

const ENDLESS_WAIT: Pattern = {
  kind: "endless-wait",
  label: "Endless wait",
  lesson: "healthy-repeats",
  specificity: 6,
  headline: (tools) => `The agent waits on ${tools}, and nothing moves`,
  cause: "result",
  limits: [30, LOOP_POLLS].map((pollPatience) => ({
    title: `Stop after ${pollPatience} polls with no change.`,
    change: { stall: { pollPatience } },
  })),
  remedies: ({ tool, signs }) => [
    signs.includes("pending") && {
      title: "Find out why the job does not move.",
      detail: `${tool} says each time that the work is unfinished. One call that waits until a deadline costs one step, however long it takes.`,
    },
    {
      title: "Say how long to wait.",
      detail: "It went on waiting with no sign of progress.",
      line: `If ${tool} shows no change after ${LOOP_POLLS} checks, stop waiting and report what is unfinished.`,
    },
  ],
};

export const stall = defineGuard({
  key: "stall",
  label: "No new evidence",
  explanation:
    "Warns, then stops, when calls in a row bring nothing new and change nothing. The calls of one reply count as one.",
  lesson: "duplicates",
  settings: {
    max: whole("Calls until it stops", 5, { min: 2 }),
    pollPatience: whole("Unchanged polls until it stops", 30),
    pollSeconds: whole("Or seconds with no change; 0 counts polls", 0, { min: 0 }),
  },
  main: { key: "max", stops: range(2, 15), format: counted("call") },
  patterns: [NOTHING_NEW, ENDLESS_WAIT],
  canTest: hasContent,
  loosen: ({ max, pollPatience, pollSeconds }) => ({
    max: max + 1,
    pollPatience: pollPatience + 10,
    pollSeconds: Math.ceil(1.5 * pollSeconds),
  }),
  isPerTurn: true,
  code: () => ({ afterCall: ['if (callsWithNothingNew >= #) return stop("no_progress");'] }),
  sees: ["refusal", "result", "loss"],
  watch({ max, pollPatience, pollSeconds }, { open }) {
    /** These start afresh at any progress. */
    let idle: Stretch<Refusal | ResultSeen> | undefined;
    let waits: Stretch<ResultSeen> | undefined;
    let polls = 0;
    let leeway = 0;
    let progressMs: number | undefined;

    return (seen) => {
      if (seen.type === "loss") {
        idle?.takeBack(seen.calls);
        return undefined;
      }
      if (seen.type === "refusal") return (idle ??= open(describeIdle)).add(seen).judge(max + leeway);
      leeway = leewayFor(seen);
      if (isWaiting(seen)) {
        waits ??= open(describeWaits);
        if (seen.effect !== "pause") polls += 1;
        waits.isLoopIfLast = polls >= LOOP_POLLS;
        // A trace that records no times can only be judged by its polls.
        const seconds = (seen.atMs - (progressMs ??= seen.atMs)) / 1000;
        waits.add(seen);
        return pollSeconds > 0 && seconds > 0
          ? waits.judgeBy(seconds, pollSeconds)
          : waits.judge(pollPatience);
      }
      if (seen.gain === "nothing")
        return (idle ??= open(describeIdle)).add(seen).judge(max * patienceFor(seen) + leeway);
      if (!isProgress(seen)) return undefined;
      if (waits) waits.isLoopIfLast = false;
      [idle, waits, polls, progressMs] = [undefined, undefined, 0, seen.atMs];
      return undefined;
    };
  },
});

function describeIdle({ calls }: Stretch<Refusal | ResultSeen>): Description {
  return {
    pattern: NOTHING_NEW,
    sentence: `${nameCalls(calls)} brought no new evidence and changed nothing.`,
    advice: "Change your approach, or answer with what you have.",
  };
}

function describeWaits({ items }: Stretch<ResultSeen>): Description {
  const poll = items.findLast(({ effect }) => effect !== "pause") ?? items.at(-1);
  return {
    pattern: ENDLESS_WAIT,
    sentence: `${poll?.tool} did not change in ${plural(items.length, "poll")}.`,
    advice:
      "Stop waiting: find out why it is stuck, or answer with what you have and say what is unfinished.",
  };
}
