import type { Call } from "./call.ts";

/** The calls that have no result yet. A parallel loop may have thousands, so every lookup is by index. */
export class RunningCalls {
  readonly #calls = new Map<number, Call>();
  readonly #bySignature = new Map<number, Set<number>>();
  #actions = 0;

  /** One of them is not a read. */
  get hasAction(): boolean {
    return this.#actions > 0;
  }

  firstWith(signature: number): number | undefined {
    return this.#bySignature.get(signature)?.values().next().value;
  }

  add(made: Call): void {
    const { call, kind, facts } = made;
    // A damaged file may give two calls one number.
    this.take(call);
    this.#calls.set(call, made);
    this.#bySignature.set(
      facts.signature,
      (this.#bySignature.get(facts.signature) ?? new Set<number>()).add(call),
    );
    if (kind !== "read") this.#actions += 1;
  }

  take(call: number): Call | undefined {
    const made = this.#calls.get(call);
    if (!made) return undefined;
    const twins = this.#bySignature.get(made.facts.signature);
    this.#calls.delete(call);
    twins?.delete(call);
    if (twins?.size === 0) this.#bySignature.delete(made.facts.signature);
    if (made.kind !== "read") this.#actions -= 1;
    return made;
  }
}
