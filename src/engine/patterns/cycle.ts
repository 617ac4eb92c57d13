import { nameCalls } from "../../run/words.ts";
import { defineGuard } from "../guard.ts";
import { hasContent, isProgress, isWaiting, type ResultSeen } from "../observation.ts";
import { counted, range, whole } from "../setting.ts";
import { stronger } from "../verdict.ts";
import { CYCLE, REPEAT } from "./going-nowhere.ts";
import {
  UNSEEN_EFFECT,
  GRACE,
  patienceFor,
  type Description,
  type OpenStretch,
  type Stretch,
} from "./stretch.ts";

export const cycle = defineGuard({
  key: "cycle",
  label: "Cycles",
  explanation:
    "Stops when a sequence of calls repeats with the same results. A lap is one pass through the sequence. A sequence of only one or two calls may repeat more often.",
  lesson: "duplicates",
  settings: { laps: whole("Laps until it stops", 2, { min: 2 }) },
  main: { key: "laps", stops: range(2, 8), format: counted("lap") },
  patterns: [CYCLE],
  canTest: hasContent,
  loosen: ({ laps }) => ({ laps: laps + 1 }),
  isPerTurn: true,
  code: () => ({ afterCall: ['if (timesRoundSameCalls >= #) return stop("no_progress");'] }),
  sees: ["result"],
  watch({ laps }, { open }) {
    const [inOrder, inAnyOrder] = [watchLaps(laps, open), watchRevisits(laps, open)];
    return (seen) => (isWaiting(seen) ? undefined : stronger(inOrder(seen), inAnyOrder(seen)));
  },
});

const LONGEST_PERIOD = 20;
/** A second look at fewer things than this may be double-checking. */
const LOOP_REPEATS = 6;

/** The same calls with the same results, in the same order. The first lap is fair, and its length is the period. */
function watchLaps(laps: number, open: OpenStretch) {
  const results: ResultSeen[] = [];
  /** For each period, how many results in a row have matched the one that far back. */
  const matched: number[] = [0];
  let exactInARow = 0;
  let round: Stretch<ResultSeen> | undefined;
  /** The reply that earned the warning, while its cycle lasts. */
  let warned: { period: number; reply: number } | undefined;
  // One or two calls made twice is ordinary double-checking, so a short cycle must go round more often.
  const needed = (period: number, seen: ResultSeen) =>
    Math.max(period * (laps - 1), 2 * laps) * patienceFor(seen);

  /** Takes in a result, and gives the shortest period that has gone round often enough, or 0. */
  function periodAfter(seen: ResultSeen): number {
    const last = results.push(seen) - 1;
    let period = 0;
    for (let back = Math.min(LONGEST_PERIOD, last); back >= 1; back -= 1) {
      const streak = results[last - back]?.fingerprint === seen.fingerprint ? (matched[back] ?? 0) + 1 : 0;
      matched[back] = streak;
      if (streak > 0 && streak >= needed(back, seen)) period = back;
    }
    return period;
  }

  return (seen: ResultSeen) => {
    const period = periodAfter(seen);
    exactInARow = seen.isExact ? exactInARow + 1 : 0;
    round = round && matched[round.fair] ? round.add(seen) : undefined;
    if (warned && matched[warned.period] === 0) warned = undefined;
    if (period === 0) return undefined;

    const streak = matched[period] ?? 0;
    if (round?.fair !== period) {
      round = open(describeLaps);
      for (const result of results.slice(-streak - period, -streak)) round.addFair(result);
      for (const result of results.slice(-streak)) round.add(result);
    }
    if (streak > period || streak >= LOOP_REPEATS) round.isLoop = true;
    const measured = Math.floor(round.items.length / period);
    if (!warned) {
      warned = { period, reply: seen.reply };
      return round.warn(measured, laps);
    }
    // An action may have an effect that no result shows, so it gets one more lap.
    const afterWarning = exactInARow >= streak ? 1 : Math.max(period, GRACE);
    const isOutlasted = seen.reply !== warned.reply && streak >= needed(period, seen) + afterWarning;
    return isOutlasted ? round.stop(measured, laps) : undefined;
  };
}

function describeLaps({ items, calls, fair: period }: Stretch<ResultSeen>): Description {
  const laps = Math.floor(items.length / period);
  return {
    pattern: period === 1 ? REPEAT : CYCLE,
    sentence:
      period === 1
        ? `${nameCalls(calls)} were all the same call, with the same result.`
        : `${nameCalls(calls)} went ${laps} times round the same ${period} calls, with the same results.`,
    advice: "Another round will give the same. Do something else, or answer with what you have.",
    guess: items.slice(period).every(({ isExact }) => isExact) ? undefined : UNSEEN_EFFECT,
  };
}

/**
 * An agent that returns to a list between items makes progress every few calls. Only this many calls with none
 * suggest a loop.
 */
const LONGEST_DETOUR = 5;

/**
 * Catches a loop with no fixed order, even if it finds something new now and then: over half of the recent calls
 * repeat an earlier result.
 */
function watchRevisits(laps: number, open: OpenStretch) {
  const span = 10 * laps;
  const limit = span / 2 + 1;
  let recent: { place: number; result: ResultSeen }[] = [];
  let [place, progressAt, idleAt] = [0, 0, -Infinity];
  let warned: { reply: number; revisits: Stretch<ResultSeen> } | undefined;

  return (seen: ResultSeen) => {
    place += 1;
    if (isProgress(seen)) progressAt = place;
    if (place - progressAt >= LONGEST_DETOUR) idleAt = place - LONGEST_DETOUR;
    if (!seen.isRevisit) return undefined;
    recent = [...recent.filter((one) => place - one.place < span), { place, result: seen }];
    if (recent.length < limit - GRACE || place - idleAt > span) return (warned = undefined);

    if (!warned) {
      warned = { reply: seen.reply, revisits: open(describeRevisits) };
      for (const { result } of recent) warned.revisits.add(result);
      return warned.revisits.warn(recent.length, limit);
    }
    warned.revisits.add(seen);
    const isOutlasted = recent.length >= limit && seen.reply !== warned.reply;
    return isOutlasted ? warned.revisits.stop(recent.length, limit) : undefined;
  };
}

function describeRevisits({ items, calls, lastCall }: Stretch<ResultSeen>): Description {
  const inPlace = items.filter(({ fingerprint }, place) => fingerprint === items[place - 1]?.fingerprint);
  return {
    pattern: inPlace.length > items.length / 2 ? REPEAT : CYCLE,
    sentence: `${calls.length} of calls ${calls[0]} to ${lastCall} went back to a result that the run already had.`,
    advice: "Note down what you have found and move on, or answer with what you have.",
    guess: UNSEEN_EFFECT,
  };
}
