import { nameCalls } from "../../run/words.ts";
import { defineLoopGuard, strongest } from "../guard.ts";
import { isProgress, isWaiting, type ResultSeen } from "../observation.ts";
import { GRACE, patienceFor, stopFor, warning } from "./stretch.ts";

const LONGEST_PERIOD = 20;

export const cycle = defineLoopGuard("cycle", ["result"], ({ laps }) => {
  const [inOrder, inAnyOrder] = [watchLaps(laps), watchRevisits(laps)];
  return (seen) => (isWaiting(seen) ? undefined : strongest([inOrder(seen), inAnyOrder(seen)]));
});

/** The same calls with the same results, in the same order. */
function watchLaps(laps: number) {
  const results: ResultSeen[] = [];
  const fingerprints: string[] = [];
  /** For each period, how many results in a row have matched the one that far back. */
  const matched: number[] = [0];
  /** The reply that earned the warning, while its cycle lasts. */
  let warned: { period: number; reply: number } | undefined;
  // One or two calls made twice is ordinary double-checking, so a short cycle must go round more often.
  const needed = (period: number, seen: ResultSeen) =>
    Math.max(period * (laps - 1), 2 * laps) * patienceFor(seen);

  return (seen: ResultSeen) => {
    const { fingerprint } = seen;
    const last = results.push(seen) - 1;
    fingerprints.push(fingerprint);
    let period = 0;
    for (let back = Math.min(LONGEST_PERIOD, last); back >= 1; back -= 1) {
      const streak = fingerprints[last - back] === fingerprint ? (matched[back] ?? 0) + 1 : 0;
      matched[back] = streak;
      if (streak > 0 && streak >= needed(back, seen)) period = back;
    }
    if (warned && matched[warned.period] === 0) warned = undefined;
    if (period === 0) return undefined;

    const streak = matched[period] ?? 0;
    const lap = results.slice(-streak - period);
    const calls = lap.map(({ call }) => call);
    const facts = { calls, measured: Math.floor(calls.length / period), limit: laps };
    const pattern = {
      sentence:
        period === 1
          ? `${nameCalls(calls)} were all the same call, with the same result.`
          : `${nameCalls(calls)} went ${facts.measured} times round the same ${period} calls, with the same results.`,
      advice: "Another round will give the same. Do something else, or answer with what you have.",
    };
    if (lap.slice(period).every(({ isExact }) => isExact)) return stopFor(pattern, facts);

    // An action may have an effect that no result shows, so it gets a warning and one more lap.
    const guessed = { ...pattern, guess: "they had no effect" };
    if (warned) {
      const isOutlasted =
        seen.reply !== warned.reply && streak >= needed(period, seen) + Math.max(period, GRACE);
      return isOutlasted ? stopFor(guessed, facts) : undefined;
    }
    warned = { period, reply: seen.reply };
    return warning(guessed, facts);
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
export function watchRevisits(laps: number) {
  const span = 10 * laps;
  const limit = span / 2 + 1;
  let revisits: { place: number; call: number }[] = [];
  let [place, progressAt, idleAt] = [0, 0, -Infinity];
  let warnedIn: number | undefined;

  return (seen: ResultSeen) => {
    place += 1;
    if (isProgress(seen)) progressAt = place;
    if (place - progressAt >= LONGEST_DETOUR) idleAt = place - LONGEST_DETOUR;
    if (!seen.isRevisit) return undefined;
    revisits = [...revisits.filter((one) => place - one.place < span), { place, call: seen.call }];
    if (revisits.length < limit - GRACE || place - idleAt > span) return (warnedIn = undefined);

    const pattern = {
      sentence: `${revisits.length} of the last ${Math.min(span, place)} calls went back to a result that the run already had.`,
      advice: "Note down what you have found and move on, or answer with what you have.",
      guess: "they had no effect",
    };
    const facts = { calls: revisits.map(({ call }) => call), measured: revisits.length, limit };
    if (warnedIn === undefined) {
      warnedIn = seen.reply;
      return warning(pattern, facts);
    }
    return revisits.length >= limit && seen.reply !== warnedIn ? stopFor(pattern, facts) : undefined;
  };
}
