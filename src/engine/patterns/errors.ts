import { nameCalls } from "../../run/words.ts";
import { defineLoopGuard, strongest, type VerdictDraft } from "../guard.ts";
import { isProgress, type ResultSeen } from "../observation.ts";
import type { Settings } from "../policy.ts";
import { GRACE, patienceFor, Tally } from "./stretch.ts";

const FROM_WORDING = "they failed, since only their wording says so";

export const errors = defineLoopGuard("errors", ["result"], (settings) => {
  const [meetsAgain, outlastsChanges] = [watchCauses(settings), watchSymptoms(settings)];
  return (seen) => strongest([meetsAgain(seen), outlastsChanges(seen)]);
});

function limitFor(seen: ResultSeen, max: number, maxPassing: number): number {
  const limit = seen.failure === "declared" ? max : max + GRACE;
  return Math.max(limit, seen.signs.includes("transient") ? maxPassing : 0) * patienceFor(seen);
}

/** One cause of failure, met again and again with nothing changed. */
function watchCauses({ max, maxPassing }: Settings["errors"]) {
  /** Arguments are ignored: a stuck agent varies them while the cause stays the same. */
  const byCause = new Map<number, { tally: Tally; tools: Set<string> }>();
  /**
   * Also counted for each call: `cat` between two failing `npm test` runs is progress for the shell tool, but fixes
   * nothing.
   */
  const byCall = new Map<number, Tally>();

  return (seen: ResultSeen): VerdictDraft | undefined => {
    const { tool, cause, gain, signature } = seen;
    if (isProgress(seen)) {
      for (const [earlier, { tools }] of byCause)
        if (gain === "change" || tools.has(tool)) byCause.delete(earlier);
    }
    if (cause === null || gain === "wait") return undefined;

    const own = (seen.isStuck && byCall.get(signature)) || new Tally();
    byCall.set(signature, own.add(seen));
    if (gain === "familiar") return undefined;
    const any = byCause.get(cause) ?? { tally: new Tally(), tools: new Set() };
    byCause.set(cause, { tally: any.tally.add(seen), tools: any.tools.add(tool) });

    const isGuess = seen.failure === "guessed";
    return (own.tries > any.tally.tries ? own : any.tally).judge(
      limitFor(seen, max, maxPassing),
      (calls) => ({
        sentence: `${nameCalls(calls)} met the same error${any.tools.size === 1 ? ` from ${tool}` : ""}.`,
        advice:
          "Trying again will not mend it. Read the error and deal with its cause, or answer with what you have and name the error.",
        guess: isGuess ? FROM_WORDING : undefined,
      }),
    );
  };
}

/** An error that has not recurred within this many calls counts as solved. */
const SYMPTOM_WINDOW = 20;

/**
 * Catches an identical error that survives every change, as in edit, test, edit, test. Each edit looks like progress
 * to the other guards.
 */
function watchSymptoms({ max, maxPassing, maxAfterChanges }: Settings["errors"]) {
  const bySymptom = new Map<number, Tally>();
  /**
   * The error that each check last reported. A check is one command of a general tool such as a shell, or else a
   * whole tool.
   */
  const reported = new Map<number | string, number>();

  return (seen: ResultSeen): VerdictDraft | undefined => {
    const { call, tool, symptom } = seen;
    const check = seen.kind === "auto" ? seen.signature : tool;
    const before = reported.get(check);
    // A check that has something new to say shows that the changes have an effect.
    if (before !== undefined && before !== symptom && isProgress(seen)) bySymptom.delete(before);
    if (symptom === null || seen.gain === "wait") return undefined;
    reported.set(check, symptom);

    const earlier = bySymptom.get(symptom);
    const tally = earlier && call - (earlier.calls.at(-1) ?? 0) <= SYMPTOM_WINDOW ? earlier : new Tally();
    bySymptom.set(symptom, tally.add(seen));
    const isGuess = seen.failure !== "declared";
    const limit = Math.max(max, maxAfterChanges);
    // A terse result such as "2 failed" may mean different failures each time, so its limit is higher.
    return tally.judge(
      Math.max(limitFor(seen, limit, maxPassing), seen.signs.includes("terse") ? limit + 2 * GRACE : 0),
      (calls) => ({
        sentence: `${nameCalls(calls)} got the very same error from ${tool} ${calls.length} times, whatever was changed in between.`,
        advice:
          "Your changes do not touch its cause. Find that out before you change more, or answer with what you have and name the error.",
        guess: isGuess ? FROM_WORDING : undefined,
      }),
    );
  };
}
