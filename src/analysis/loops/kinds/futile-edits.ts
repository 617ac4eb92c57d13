import { plural } from "../../../run/words.ts";
import { promptRemedy } from "../advice.ts";
import { diagnose, rejectsTheCall } from "../diagnose.ts";
import type { Finding, Kind } from "../kind.ts";
import { gistOf, isOpenEnded } from "../quote.ts";
import { isIdle, makesProgress, tracksOf, type Move } from "../story.ts";
import { tellingLine } from "../telling-line.ts";

/** It often takes two or three edits before an error changes. */
const LEAST_EDITS = 4;
/** An error that returns after more calls than this starts a new series. */
const LONGEST_GAP = 10;

export const futileEdits: Kind = {
  label: "Edits change nothing",
  lesson: "wandering",
  headline: (tools) => `The agent keeps editing, and ${tools} reports the same error`,
  limits: [{ title: "Stop when one error outlasts six tries.", change: { errors: { maxAfterChanges: 6 } } }],
  find: (story) =>
    tracksOf(story)
      .flatMap(seriesIn)
      // "2 failed" may stand for other failures each time.
      .filter(({ first, rounds }) => rounds >= LEAST_EDITS * (first.seen?.signs.includes("terse") ? 2 : 1))
      .filter(isAboutACheck)
      .map(findingOf),
};

interface Series {
  first: Move;
  /** The later checks that reported its error, and the edits before them. */
  wasted: Move[];
  /** How many of those checks followed an edit. */
  rounds: number;
  /** The place on the track of the last check. */
  place: number;
}

function seriesIn(track: Move[]): Series[] {
  const all: Series[] = [];
  const open = new Map<number, Series>();
  for (const [place, move] of track.entries()) {
    const symptom = move.seen?.symptom ?? null;
    for (const [other, { first, place: last }] of open) {
      // A check that has something new to say shows that the edits have an effect.
      const hasMoved = other !== symptom && isSameCheck(first, move) && !isIdle(move);
      if (hasMoved || place - last > LONGEST_GAP) open.delete(other);
    }
    if (symptom === null || move.seen?.gain === "wait") continue;

    const series = open.get(symptom);
    if (!series) {
      const fresh = { first: move, wasted: [], rounds: 0, place };
      open.set(symptom, fresh);
      all.push(fresh);
      continue;
    }
    const edits = track.slice(series.place + 1, place).filter(isEdit);
    series.wasted.push(...edits, move);
    series.rounds += Number(edits.length > 0 || editsAndChecks(move));
    series.place = place;
  }
  return all;
}

/** Edits are aimed at what a test or a build reports, and not at a call that was turned away. */
function isAboutACheck({ first, wasted }: Series): boolean {
  const { kind } = first.asked;
  const isRunAgain = isOpenEnded(first) || wasted.some(({ original }) => original === first.original);
  return isRunAgain && kind !== "write" && kind !== "send" && !rejectsTheCall(tellingLine(first.text));
}

/** For a general tool such as a shell, a check is one command. Otherwise it is the whole tool. */
function isSameCheck(check: Move, later: Move): boolean {
  return check.asked.kind === "auto" ? check.original === later.original : check.tool === later.tool;
}

function isEdit({ seen }: Move): boolean {
  return seen?.effect === "write" && seen.failure === null;
}

/** One new command may write a file and then run it. */
function editsAndChecks({ seen, asked }: Move): boolean {
  return seen?.effect === "write" && seen.kind === "auto" && !asked.repeat;
}

function findingOf({ first, wasted, rounds }: Series): Finding {
  const cause = tellingLine(first.text);
  const goesBack = wasted.some((move) => isEdit(move) && move.asked.repeat);
  return {
    first,
    wasted,
    tools: [first.tool],
    cause,
    gist: gistOf(cause, first.args),
    sentence: `${plural(rounds, "round")} of edits left the very same error.${goesBack ? " Some edits were made more than once." : ""}`,
    isWayOut: (later) => makesProgress(later) && !isEdit(later),
    remedies: [
      diagnose(cause),
      promptRemedy(first, {
        title: "Make it find the cause before it edits again.",
        seen: "The error did not change by a word, so the edits missed its cause.",
        line: "If two edits in a row leave the same error, stop editing. Find the exact place and value that cause it, and only then change something.",
      }),
    ],
  };
}
