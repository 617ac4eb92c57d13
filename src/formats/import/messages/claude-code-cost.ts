import type { JsonObject } from "../../../run/json.ts";
import { addKnown } from "../../../run/totals.ts";
import { amountOf } from "../fields.ts";

/**
 * A session's cost by Claude Code's own `cost-state` lines, which include its sub-agents. Each holds a running total.
 * A resumed session goes on from the last one, or else starts again from zero with a new `startTime`.
 */
export class ClaudeCodeCost {
  readonly #totalsByStart = new Map<number | undefined, number | null>();
  #isUpToDate = false;

  count({ startTime, totalCostUSD, hasUnknownModelCost }: JsonObject): void {
    const totalUsd = hasUnknownModelCost === true ? null : (amountOf(totalCostUSD) ?? null);
    this.#totalsByStart.set(amountOf(startTime), totalUsd);
    this.#isUpToDate = true;
  }

  replied(): void {
    this.#isUpToDate = false;
  }

  /** Unknown where a reply came after the last total, as in a session that is still running. */
  get totalUsd(): number | null {
    return (this.#isUpToDate && [...this.#totalsByStart.values()].reduce(addKnown)) || null;
  }
}
