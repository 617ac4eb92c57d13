import { DEFAULTS } from "../../../engine/presets.ts";
import { causeRemedy, promptRemedy } from "../advice.ts";
import type { Finding, Kind } from "../kind.ts";
import { gistOf, quoteResult } from "../quote.ts";
import { commonest, makesProgress, tracksOf, triesIn, type Move } from "../story.ts";

/**
 * The polls needed if the run ended during the wait. If the agent moved on, or the run is still open, the `stall`
 * guard's higher default applies.
 */
const LEAST_POLLS = 10;

export const endlessWait: Kind = {
  label: "Endless wait",
  lesson: "healthy-repeats",
  headline: (tools) => `The agent waits on ${tools}, and nothing moves`,
  limits: [
    { title: "Stop after 30 polls with no change.", change: { stall: { pollPatience: 30 } } },
    { title: "Stop after 10 polls with no change.", change: { stall: { pollPatience: 10 } } },
  ],
  find: (story) =>
    tracksOf(story)
      .flatMap(waitsIn)
      .flatMap(({ waits, next }) => {
        const looks = waits.filter(({ seen }) => seen?.effect !== "pause");
        const polls = commonest(looks.length > 0 ? looks : waits, ({ original }) => original);
        const [poll] = polls;
        // However long it took, a wait that ended was no loop.
        const hasEnded = next && waits.some(({ original }) => original === next.original);
        const least = next || story.isOpen ? DEFAULTS.stall.pollPatience : LEAST_POLLS;
        if (!poll || hasEnded || triesIn(looks.length > 0 ? looks : waits) < least) return [];
        return findingOf(story.byCall.get(poll.asked.repeat?.last ?? 0) ?? poll, waits);
      }),
};

/** Each row of waiting calls, with the progress that came next. */
function waitsIn(track: Move[]): { waits: Move[]; next?: Move }[] {
  const rows = [];
  let waits: Move[] = [];
  for (const move of track) {
    if (move.seen?.gain === "wait") waits.push(move);
    if (!makesProgress(move) || waits.length === 0) continue;
    rows.push({ waits, next: move });
    waits = [];
  }
  return [...rows, { waits }];
}

function findingOf(first: Move, wasted: Move[]): Finding {
  const { tool, args, seen } = first;
  const cause = quoteResult(first);
  return {
    first,
    wasted,
    tools: [tool],
    cause,
    gist: gistOf(cause, args),
    sentence: `The agent waited through ${wasted.length} calls, and the result never changed.`,
    remedies: [
      seen?.signs.includes("pending") &&
        causeRemedy(
          "Find out why the job does not move, and wait inside the tool.",
          `${tool} says each time that the work is unfinished. A tool that waits until a deadline and then fails costs one step.`,
        ),
      promptRemedy(first, {
        title: "Say how long to wait.",
        seen: "It went on waiting with no sign of progress.",
        line: `If ${tool} shows no change after ${LEAST_POLLS} checks, stop waiting and report what is unfinished.`,
      }),
    ],
  };
}
