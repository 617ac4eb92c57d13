import type { Repeat } from "../observation.ts";

/** Strikes add up in two ways, and the longer count stands. */
export class Strikes {
  readonly #window: number;
  /** Since the last progress. A fruitless new call does not clear them. */
  #sinceProgress: number[] = [];
  /** For each repeated call, by its first occurrence, since the last change. Fresh reads do not clear them. */
  readonly #byCall = new Map<number, number[]>();
  /** Unset in a run that records no replies. */
  #reply: "clean" | "struck" | undefined;

  constructor(window: number) {
    this.#window = window;
  }

  startReply(): void {
    this.#reply = "clean";
  }

  forgive({ all }: { all: boolean }): void {
    this.#sinceProgress = [];
    if (all) this.#byCall.clear();
  }

  /** Gives the calls that now count against the run. */
  add(call: number, repeat: Repeat | null): number[] {
    // A model cannot heed a strike before its next reply, so different calls in one reply earn only one.
    if (this.#reply !== "struck") this.#sinceProgress.push(call);
    this.#reply &&= "struck";
    if (!repeat) return this.#sinceProgress;

    const earlier = this.#byCall.get(repeat.first) ?? [];
    // An agent that makes the very same call back to back is stuck from the first of them.
    const before = earlier.length === 0 && repeat.followsItself ? [call - 1] : earlier;
    const own = [...before, call].filter((struck) => call - struck <= this.#window);
    this.#byCall.set(repeat.first, own);
    return own.length > this.#sinceProgress.length ? own : this.#sinceProgress;
  }
}
