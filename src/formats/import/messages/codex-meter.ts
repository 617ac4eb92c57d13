import type { JsonObject } from "../../../run/json.ts";
import type { Usage } from "../../../run/values.ts";
import { usageOf } from "../fields.ts";
import type { AgentMove } from "../move.ts";
import { addUsage, readUsage } from "./usage.ts";

/** Gives each of Codex's token counts to a reply. Some versions log the count before the reply, and some after. */
export class CodexMeter {
  #total: Usage | null = null;
  #unclaimed: Usage | null = null;
  #latest: AgentMove | undefined;

  /** A sub-agent's running total starts where its parent's stood. */
  startFrom(info: JsonObject): void {
    this.#total = readUsage(info.total_token_usage) ?? this.#total;
  }

  count(info: JsonObject): void {
    const total = readUsage(info.total_token_usage);
    if (!total) return;
    const before = this.#total;
    this.#total = total;
    // A count is repeated, unchanged, whenever the rate limits are logged.
    if (total.inputTokens === before?.inputTokens && total.outputTokens === before.outputTokens) return;

    const usage = readUsage(info.last_token_usage) ?? growth(before, total);
    // An overflowing context window sets the counters to zero.
    if (!usage || usage.inputTokens + usage.outputTokens === 0) return;
    this.#unclaimed = addUsage(this.#unclaimed, usage);
    if (!this.#latest?.reply?.usage) this.settle();
  }

  replied(move: AgentMove): void {
    this.#latest = move;
    this.settle();
  }

  /** Tokens with no reply of their own, such as a compaction's, go to the latest one so that the total holds. */
  settle(): void {
    const reply = this.#latest?.reply;
    if (!reply || !this.#unclaimed) return;
    reply.usage = addUsage(reply.usage, this.#unclaimed);
    this.#unclaimed = null;
  }
}

function growth(before: Usage | null, total: Usage): Usage | null {
  if (!before || total.inputTokens < before.inputTokens) return total;
  return usageOf(
    total.inputTokens - before.inputTokens,
    total.outputTokens - before.outputTokens,
    (total.cacheReadTokens ?? 0) - (before.cacheReadTokens ?? 0),
  );
}
