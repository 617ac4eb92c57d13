import { stop, verdictOf, type VerdictDraft } from "../guard.ts";
import type { ResultSeen } from "../observation.ts";

/**
 * How many tries a model gets between a warning and a stop. A limit is also raised by this much when the evidence is
 * a guess.
 */
export const GRACE = 2;

/** What a guard says of a pattern. */
export interface Pattern {
  sentence: string;
  /** What the model should do next. */
  advice: string;
  /** What the evidence takes for granted, to follow "It is a guess that". */
  guess?: string;
}

export function warning({ sentence, advice, guess }: Pattern, facts: Measured): VerdictDraft {
  return verdictOf(
    "warn",
    withGuess(sentence, guess),
    { ...facts, ...(guess && { isGuess: true }) },
    `${sentence} ${advice}`,
  );
}

export function stopFor({ sentence, guess }: Pattern, facts: Measured): VerdictDraft {
  return stop("no_progress", withGuess(sentence, guess), { ...facts, ...(guess && { isGuess: true }) });
}

type Measured = { calls: number[]; measured: number; limit: number };

function withGuess(sentence: string, guess: string | undefined): string {
  return guess ? `${sentence} It is a guess that ${guess}.` : sentence;
}

/** The calls that count against a run for one pattern. */
export class Tally {
  readonly calls: number[] = [];
  /** The model cannot react to a result before its next reply, so all the calls of one reply count as one try. */
  tries = 0;
  /** The reply of each call. */
  readonly #replies: number[] = [];
  #warnedAt = Infinity;

  add({ call, reply }: { call: number; reply: number }): this {
    this.calls.push(call);
    if (reply !== this.#replies.at(-1)) this.tries += 1;
    this.#replies.push(reply);
    return this;
  }

  /** Takes back the latest calls, as far as they are among these. */
  takeBack(calls: readonly number[]): void {
    while (calls.includes(this.calls.at(-1) ?? 0)) {
      this.calls.pop();
      if (this.#replies.pop() !== this.#replies.at(-1)) this.tries -= 1;
    }
  }

  /** Warns shortly before `limit` tries. Stops at `limit`, but only if the model has had a try since the warning. */
  judge(limit: number, patternOf: (calls: number[]) => Pattern): VerdictDraft | undefined {
    const { tries } = this;
    const isWarned = this.#warnedAt <= tries;
    // One try is no pattern, so the warning waits for a second where the limit leaves room.
    const isDue = isWarned
      ? tries >= limit && tries > this.#warnedAt
      : tries >= Math.max(limit - GRACE, Math.min(2, limit - 1));
    if (!isDue) return undefined;
    this.#warnedAt = tries;
    return (isWarned ? stopFor : warning)(patternOf(this.calls), {
      calls: [...this.calls],
      measured: tries,
      limit,
    });
  }
}

/**
 * The factor on a limit. It is 2 for a web page, since a snapshot hides much of what an action did, and browser
 * agents often retrace their steps and then succeed.
 */
export function patienceFor({ signs }: Pick<ResultSeen, "signs">): number {
  return signs.includes("page") ? 2 : 1;
}
