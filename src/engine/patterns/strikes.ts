import { commonest } from "../../run/lists.ts";
import { nameCalls } from "../../run/words.ts";
import type { Repeat } from "../observation.ts";
import { CYCLE, NOTHING_NEW, REPEAT, REREAD } from "./going-nowhere.ts";
import { UNSEEN_EFFECT, type Description, type OpenStretch, type Stretch } from "./stretch.ts";

/** One sign of repetition: a call that any guard refused, or one that got a result which the run already had. */
export interface Strike {
  call: number;
  reply: number;
  /** Absent where other arguments got the same answer. */
  repeat: Repeat | undefined;
  /** It certainly gained nothing: it was refused, or it was a read with the same result and no action in between. */
  isExact: boolean;
  isRefused: boolean;
  /** It is an action, which may have had an effect that its result does not show. */
  mayHaveActed: boolean;
}

/** Some strikes, and those among them that are exact. */
interface Count {
  all: Stretch<Strike>;
  exact: Stretch<Strike>;
}

/**
 * Strikes are counted twice: all together, and separately for each repeated call. The second count catches an agent
 * that keeps repeating one call between reads that do find something new.
 */
export class Strikes {
  readonly #window: number;
  readonly #open: OpenStretch;
  /** All strikes since the last progress. A new call that finds nothing does not reset them. */
  #sinceProgress: Count | undefined;
  /** By the first of the repeated calls. A change resets these, but a new read does not. */
  readonly #byCall = new Map<number, Count>();

  constructor(window: number, open: OpenStretch) {
    this.#window = window;
    this.#open = open;
  }

  forgive({ all }: { all: boolean }): void {
    this.#sinceProgress = undefined;
    if (all) this.#byCall.clear();
  }

  /** There was a reason to make this call again, so its earlier repeats no longer count. */
  forgiveCall({ first }: Repeat): void {
    this.#byCall.delete(first);
  }

  takeBack(calls: readonly number[]): void {
    for (const count of [this.#sinceProgress, ...this.#byCall.values()]) {
      count?.all.takeBack(calls);
      count?.exact.takeBack(calls);
    }
  }

  /** Records a strike, and returns the counts that it was added to. */
  add(strike: Strike): [sinceProgress: Count, ofItsCall?: Count] {
    const { call, repeat } = strike;
    const sinceProgress = (this.#sinceProgress ??= this.#newCount());
    for (const stretch of stretchesFor(strike, sinceProgress)) stretch.add(strike);
    if (!repeat) return [sinceProgress];

    let own = this.#byCall.get(repeat.first);
    if (!own || call - own.all.lastCall > this.#window) {
      this.#byCall.set(repeat.first, (own = this.#newCount()));
      // If the same call is made twice in a row, the first of the two counts as a strike too.
      if (repeat.followsItself)
        for (const stretch of stretchesFor(strike, own))
          stretch.addFair({ ...strike, call: call - 1, isRefused: false }, call - 1);
    }
    // The same call many times in one reply is already a loop, so each call counts as a separate try.
    for (const stretch of stretchesFor(strike, own)) stretch.add(strike, call);
    return [sinceProgress, own];
  }

  #newCount(): Count {
    return { all: this.#open(describe), exact: this.#open(describe) };
  }
}

function stretchesFor({ isExact }: Strike, { all, exact }: Count): Stretch<Strike>[] {
  return isExact ? [all, exact] : [all];
}

/** The pattern is whatever most of the strikes have in common. */
function describe({ items, calls }: Stretch<Strike>): Description {
  const isMost = (some: unknown[]) => some.length >= 0.7 * items.length;
  const repeats = items.flatMap(({ call, repeat }) =>
    repeat ? { back: call - repeat.last, ...repeat } : [],
  );
  const pattern = isMost(repeats.filter(({ followsCompaction }) => followsCompaction))
    ? REREAD
    : isMost(commonest(repeats, ({ first }) => first))
      ? REPEAT
      : isMost(repeats)
        ? CYCLE
        : NOTHING_NEW;
  const lap = commonest(repeats, ({ back }) => back);
  const what =
    pattern === CYCLE && isMost(lap)
      ? `repeated an earlier round of ${lap[0]?.back} calls, and nothing had changed`
      : items.every(({ isExact }) => isExact)
        ? "went over the same ground, and nothing had changed"
        : "got answers that the run already had";
  return {
    pattern,
    sentence: `${nameCalls(calls)} ${what}.`,
    advice: "Use the results above and do something else, or answer with what you have.",
    guess: items.at(-1)?.mayHaveActed ? UNSEEN_EFFECT : undefined,
  };
}
