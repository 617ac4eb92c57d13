import { patienceFor } from "../../../engine/patterns/stretch.ts";
import { DEFAULTS } from "../../../engine/presets.ts";
import { promptRemedy } from "../advice.ts";
import { diagnose, rejectsTheCall } from "../diagnose.ts";
import type { Finding, Kind } from "../kind.ts";
import { gistOf } from "../quote.ts";
import { commonest, groupBy, makesProgress, tracksOf, triesIn, type Move } from "../story.ts";
import { rowsOf, type Some } from "../stretches.ts";
import { tellingLine } from "../telling-line.ts";

/** A second try is ordinary, and a third is not. */
const LEAST_TRIES = 3;
/** An error that returns after more calls than this starts a new series. */
const LONGEST_GAP = 6;

/** An id may happen to look like a word, so several of the errors are read, and the commonest wording is taken. */
const MOST_READ = 5;

export const sameError: Kind = {
  label: "Same error",
  lesson: "retry-or-stop",
  headline: (tools) => `The agent keeps meeting the same error from ${tools}`,
  limits: [
    { title: "Stop at the fifth equal error.", change: { errors: { max: 5 } } },
    { title: "Stop at the third equal error.", change: { errors: { max: 3 } } },
  ],
  find: (story) =>
    tracksOf(story).flatMap((track) => {
      const habits = habitsIn(track);
      const isTaken = new Set(habits.flat());
      const rows = seriesIn(track.filter((move) => !isTaken.has(move)));
      return [...habits, ...rows.filter((row) => triesIn(row) >= leastTriesFor(row, track))].map(findingOf);
    }),
};

/** Calls that are turned away in the very same words, again and again, in between work that succeeds. */
function habitsIn(track: Move[]): Some<Move>[] {
  const failures = track.filter(({ seen }) => seen?.failure && seen.symptom !== null);
  return [...groupBy(failures, ({ seen }) => seen?.symptom).values()]
    .flatMap((same) => rowsOf(same, (last, next) => next.call - last.call <= 2 * LONGEST_GAP))
    .filter((habit) => {
      const [{ call: from, text }, to] = [habit[0], habit.at(-1)?.call ?? 0];
      return (
        triesIn(habit) >= DEFAULTS.errors.maxAfterChanges &&
        rejectsTheCall(tellingLine(text)) &&
        track.some((move) => move.call > from && move.call < to && makesProgress(move) && !move.seen?.failure)
      );
    });
}

/** Failures with one cause, with nothing changed between them. */
function seriesIn(track: Move[]): Some<Move>[] {
  const all: Some<Move>[] = [];
  const open = new Map<number, { series: Some<Move>; place: number; toolHasWorked: boolean }>();
  for (const [place, move] of track.entries()) {
    const { seen, tool } = move;
    if (seen?.gain === "change") open.clear();
    for (const [cause, one] of open) {
      if (place - one.place > LONGEST_GAP) open.delete(cause);
      one.toolHasWorked ||= makesProgress(move) && one.series[0].tool === tool;
    }
    if (!seen || seen.cause === null || seen.gain === "wait") continue;

    const earlier = open.get(seen.cause);
    // A retry with a good reason, such as one after a reboot, is not waste, but it does not end the series either.
    if (earlier && seen.gain === "familiar" && move.asked.repeat) continue;
    // Once the tool has worked for something else, only an identical call continues the series.
    const goesOn = earlier && seen.gain === "nothing" && (!earlier.toolHasWorked || seen.isStuck);
    if (goesOn) earlier.series.push(move);
    const series: Some<Move> = goesOn ? earlier.series : [move];
    if (!goesOn) all.push(series);
    open.set(seen.cause, { series, place, toolHasWorked: false });
  }
  return all;
}

function leastTriesFor(series: Some<Move>, track: Move[]): number {
  const { seen, tool, call } = series.at(-1) ?? series[0];
  if (!seen || series.length < LEAST_TRIES) return LEAST_TRIES;
  // A click that times out has often worked. With other calls between the tries, the agent is going round pages.
  const isUnbroken = call - series[0].call < series.length;
  if (seen.signs.includes("page") && seen.signs.includes("transient") && !isUnbroken) return Infinity;
  // Retrying a transient error until it passes is the right thing to do, within reason.
  const hasPassed =
    seen.signs.includes("transient") &&
    track.some((later) => later.call > call && later.tool === tool && later.seen?.failure === null);
  return hasPassed ? DEFAULTS.errors.maxPassing : LEAST_TRIES * patienceFor(seen);
}

function findingOf(series: Some<Move>): Finding {
  const [first, ...wasted] = series;
  const quoted = series.slice(0, MOST_READ).map(({ text, args }) => {
    const cause = tellingLine(text) || "(an error with no message)";
    return { cause, gist: gistOf(cause, args) };
  });
  const { cause = "", gist = "" } = commonest(quoted, (one) => one.gist)[0] ?? {};
  const isOneCall = commonest(series, ({ original }) => original).length === series.length;
  const how = isOneCall ? "The call was the same each time." : "The arguments changed and the error did not.";
  return {
    first,
    wasted,
    cause,
    gist,
    sentence: `${series.length} calls met the same error. ${how}`,
    remedies: [
      diagnose(cause),
      promptRemedy(first, {
        title: "Tell it when to stop trying.",
        seen: isOneCall
          ? "It made the failed call again unchanged."
          : "It varied the call, and left the cause alone.",
        line: "If you meet the same error twice, do not try the same way again. Deal with what the error says, or stop and report it.",
      }),
    ],
  };
}
