import type { Repeat } from "../observation.ts";
import { Tally } from "./stretch.ts";

export interface Strike {
  call: number;
  reply: number;
  /**
   * The call certainly gained nothing: it was refused, or it was a read with the same result and no action in
   * between.
   */
  isExact: boolean;
}

/** Some strikes, and those among them that are exact. */
export interface Count {
  all: Tally;
  exact: Tally;
}

/**
 * A strike is one sign of repetition. Strikes are counted twice: all together, and separately for each repeated call.
 * The second count catches an agent that keeps repeating one call between reads that do find something new.
 */
export class Strikes {
  readonly #window: number;
  /** All strikes since the last progress. A new call that finds nothing does not reset them. */
  #sinceProgress = newCount();
  /**
   * The strikes of each repeated call, keyed by its first occurrence. A change resets them, but a new read does not.
   */
  readonly #byCall = new Map<number, Count>();

  constructor(window: number) {
    this.#window = window;
  }

  forgive({ all }: { all: boolean }): void {
    if (this.#sinceProgress.all.tries > 0) this.#sinceProgress = newCount();
    if (all) this.#byCall.clear();
  }

  /** There was a reason to make this call again, so its earlier repeats no longer count. */
  forgiveCall({ first }: Repeat): void {
    this.#byCall.delete(first);
  }

  takeBack(calls: readonly number[]): void {
    for (const { all, exact } of [this.#sinceProgress, ...this.#byCall.values()]) {
      all.takeBack(calls);
      exact.takeBack(calls);
    }
  }

  /** Records a strike, and returns the counts that it was added to. */
  add(strike: Strike, repeat: Repeat | undefined): Count[] {
    addTo(this.#sinceProgress, strike);
    if (!repeat) return [this.#sinceProgress];

    const { call, isExact } = strike;
    let own = this.#byCall.get(repeat.first);
    if (!own || call - (own.all.calls.at(-1) ?? 0) > this.#window) {
      this.#byCall.set(repeat.first, (own = newCount()));
      // If the same call is made twice in a row, the first of the two counts as a strike too.
      if (repeat.followsItself) addTo(own, { call: call - 1, reply: call - 1, isExact });
    }
    // The same call many times in one reply is already a loop, so each call counts as a separate try.
    addTo(own, { call, reply: call, isExact });
    return [this.#sinceProgress, own];
  }
}

function newCount(): Count {
  return { all: new Tally(), exact: new Tally() };
}

function addTo({ all, exact }: Count, strike: Strike): void {
  all.add(strike);
  if (strike.isExact) exact.add(strike);
}
