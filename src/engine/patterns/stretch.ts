import type { ResultSeen } from "../observation.ts";
import { stop, verdictOf, type VerdictDraft } from "../verdict.ts";
import type { Pattern } from "./pattern.ts";

/**
 * How many tries a model gets between a warning and a stop. A limit is also raised by this much when the evidence is
 * a guess.
 */
export const GRACE = 2;

export const UNSEEN_EFFECT = "Loopscope cannot see whether these calls changed anything.";

/** Tries are close together where there are, on average, fewer than this many other calls between them. */
const MOST_CALLS_BETWEEN = 4;

/** A tool call, or a reply with no call. */
export interface Attempt {
  call?: number;
  reply: number;
}

/** What a stretch is, as the stop and the loop both say it. */
export interface Description {
  pattern: Pattern;
  sentence: string;
  /** What a warning tells the model to do next. */
  advice?: string;
  /** A sentence on what Loopscope cannot be sure of, where the evidence is a guess. */
  guess?: string | undefined;
}

export type OpenStretch = <Item extends Attempt>(
  describe: (stretch: Stretch<Item>) => Description,
) => Stretch<Item>;

/** Where stretches are noted when loops are only being looked for. They then give no verdicts, and grow on. */
export interface StretchLog {
  opened: Stretch[];
  /** Those that have reached their limit, in that order. */
  stopped: Set<Stretch>;
}

/**
 * Calls or replies that fit one pattern. A guard adds to it as the run goes on, and stops the run when it gets too
 * long. The same stretches are the run's loops, so a stop and its loop cannot disagree.
 */
export class Stretch<Item extends Attempt = Attempt> {
  readonly guard: string;
  readonly items: Item[] = [];
  /** The model cannot react to a result before its next reply, so all the calls of one reply count as one try. */
  tries = 0;
  /** How many of the first items were fair, such as the first try that the others repeat. They are no waste. */
  fair = 0;
  /** Its guard takes it for a loop, although it may be short of the limit. */
  isLoop = false;
  /** It is a loop if the run ends now, as a long wait is. The guard takes this back if the run gets further. */
  isLoopIfLast = false;
  readonly #describe: (stretch: never) => Description;
  readonly #tryOfItem: number[] = [];
  readonly #log: StretchLog | undefined;
  #warnedAt = Infinity;

  constructor(guard: string, describe: (stretch: Stretch<Item>) => Description, log?: StretchLog) {
    this.guard = guard;
    this.#describe = describe;
    this.#log = log;
    log?.opened.push(this);
  }

  describe(): Description {
    return this.#describe(this as never);
  }

  get calls(): number[] {
    return this.items.flatMap(({ call }) => call ?? []);
  }

  get lastCall(): number {
    return this.items.at(-1)?.call ?? 0;
  }

  /** Items in a row with the same `attempt` are one try. */
  add(item: Item, attempt = item.reply): this {
    if (attempt !== this.#tryOfItem.at(-1)) this.tries += 1;
    this.items.push(item);
    this.#tryOfItem.push(attempt);
    return this;
  }

  /** Adds an item that is part of the picture, and no waste. These come first. */
  addFair(item: Item, attempt = item.reply): this {
    this.fair += 1;
    return this.add(item, attempt);
  }

  /** Takes back the latest calls, as far as they are among these. */
  takeBack(calls: readonly number[]): void {
    while (calls.includes(this.lastCall)) {
      this.items.pop();
      if (this.#tryOfItem.pop() !== this.#tryOfItem.at(-1)) this.tries -= 1;
    }
  }

  /** Whether it has this many tries, the last of them close together. */
  hasCloseTries(count: number): boolean {
    const from = this.items.at(-count)?.call ?? 0;
    return this.tries >= count && this.lastCall - from <= MOST_CALLS_BETWEEN * (count - 1);
  }

  /** Warns shortly before `limit` tries. Stops at `limit`, but only if the model has had a try since the warning. */
  judge(limit: number): VerdictDraft | undefined {
    const { tries } = this;
    const isWarned = this.#warnedAt <= tries;
    // One try is no pattern, so the warning waits for a second where the limit leaves room.
    const isDue = isWarned
      ? tries >= limit && tries > this.#warnedAt
      : tries >= Math.max(limit - GRACE, Math.min(2, limit - 1));
    if (!isDue) return undefined;
    this.#warnedAt = tries;
    return isWarned ? this.stop(tries, limit) : this.warn(tries, limit);
  }

  /** Like `judge`, for a limit on something other than its tries. The warning comes at four fifths of the limit. */
  judgeBy(measured: number, limit: number): VerdictDraft | undefined {
    if (this.tries > this.#warnedAt)
      return measured >= limit ? this.stop(Math.round(measured), limit) : undefined;
    if (this.tries === this.#warnedAt || measured < 0.8 * limit) return undefined;
    this.#warnedAt = this.tries;
    return this.warn(Math.round(measured), limit);
  }

  warn(measured: number, limit: number): VerdictDraft | undefined {
    if (this.#log) return undefined;
    const { sentence, advice, guess } = this.describe();
    const facts = { calls: this.calls, measured, limit, ...(guess && { isGuess: true }) };
    return verdictOf("warn", withGuess(sentence, guess), facts, `${sentence} ${advice}`);
  }

  stop(measured: number, limit: number): VerdictDraft | undefined {
    if (this.#log) return void this.#log.stopped.add(this);
    const { sentence, guess } = this.describe();
    const facts = { calls: this.calls, measured, limit, ...(guess && { isGuess: true }) };
    return stop("no_progress", withGuess(sentence, guess), facts);
  }
}

function withGuess(sentence: string, guess: string | undefined): string {
  return guess ? `${sentence} ${guess}` : sentence;
}

/**
 * The factor on a limit. It is 2 for a web page, since a snapshot hides much of what an action did, and browser
 * agents often retrace their steps and then succeed.
 */
export function patienceFor({ signs }: Pick<ResultSeen, "signs">): number {
  return signs.includes("page") ? 2 : 1;
}

/** The tries that a limit gains in a run that has been making progress, where a few idle calls are only a stumble. */
export function leewayFor({ followsWork }: Pick<ResultSeen, "followsWork">): number {
  return followsWork ? GRACE : 0;
}
