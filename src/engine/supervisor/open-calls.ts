import type { EventDraft, EventOf, RunEvent } from "../../run/events.ts";

export type ToolResult = Pick<
  EventOf<"tool-returned">,
  "status" | "text" | "isDeclaredOk" | "ranWithNote" | "isInferred"
>;

export const NO_RESULT: ToolResult = { status: "error", text: null };

/**
 * The tool calls whose results are not recorded yet. A result is held until those of the calls before it are in,
 * so that the verdicts are the same whichever parallel call finishes first.
 */
export class OpenCalls {
  #last = 0;
  /** In the order of the calls. */
  readonly #results = new Map<number, ToolResult | undefined>();
  /** Every call, and the place of the first that is open. A `Map` is slow to give its first key after many deletions. */
  readonly #calls: number[] = [];
  #firstAt = 0;
  /** The calls that came after the stop, and that are not yet recorded as skipped. */
  #skipped = 0;

  add(event: RunEvent): void {
    if (event.type === "tool-requested") {
      this.#results.set((this.#last = event.call), undefined);
      this.#calls.push(event.call);
    }
    if (event.type === "tool-returned") {
      this.#results.delete(event.call);
      while (this.first !== undefined && !this.#results.has(this.first)) this.#firstAt += 1;
    }
    if (event.type === "tools-skipped") this.#skipped = 0;
  }

  get next(): number {
    return this.#last + 1;
  }

  /** Leaves the numbers up to this one to other agents of the run. */
  followOn(call: number): void {
    this.#last = Math.max(this.#last, call);
  }

  get running(): number[] {
    return [...this.#results].flatMap(([call, result]) => (result ? [] : [call]));
  }

  isRunning(call: number): boolean {
    return this.#results.has(call) && !this.#results.get(call);
  }

  hold(call: number, result: ToolResult): void {
    this.#results.set(call, result);
  }

  /** Gives the skipped call's number. */
  skip(): number {
    this.#skipped += 1;
    return (this.#last += 1);
  }

  /** The first call that has no result recorded. */
  get first(): number | undefined {
    return this.#calls[this.#firstAt];
  }

  /** The result whose turn it is to be recorded. */
  get due(): EventDraft | undefined {
    const call = this.first;
    const result = call === undefined ? undefined : this.#results.get(call);
    return result && call ? { type: "tool-returned", call, ...result } : undefined;
  }

  /** All that is known and not recorded. */
  get held(): EventDraft[] {
    const results = [...this.#results].flatMap(([call, result]): EventDraft[] =>
      result ? [{ type: "tool-returned", call, ...result }] : [],
    );
    return this.#skipped > 0 ? [...results, { type: "tools-skipped", count: this.#skipped }] : results;
  }
}
