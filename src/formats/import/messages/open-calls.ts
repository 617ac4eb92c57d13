import type { AgentMove, TracedCall } from "../move.ts";
import type { ResultPart } from "./parts.ts";

interface Batch {
  move: AgentMove;
  calls: TracedCall[];
  next: number;
}

/** Pairs results with calls. Ids repeat, so the latest reply is tried first, and its calls in their order. */
export class OpenCalls {
  readonly #batches = new Map<string, Batch[]>();
  readonly #answered = new Set<TracedCall>();

  add(call: TracedCall, move: AgentMove): void {
    // OpenLLMetry logs a Responses call under its item's id, which is not the id that its result names.
    const ids = call.id.startsWith("fc_") ? [call.id, ""] : [call.id];
    for (const key of [...ids.map((id) => `id:${id}`), `tool:${call.tool}`, "any"]) {
      const batches = this.#batches.get(key) ?? [];
      this.#batches.set(key, batches);
      const latest = batches.at(-1);
      if (latest?.move === move) latest.calls.push(call);
      else batches.push({ move, calls: [call], next: 0 });
    }
  }

  /** The call that this result answers, which is then no longer open. */
  take({ id, tool }: ResultPart): TracedCall | undefined {
    if (id === undefined) return this.#takeBy(tool ? `tool:${tool}` : "any");
    const withoutId = "id:";
    return this.#takeBy(`id:${id}`) ?? this.#takeBy(withoutId);
  }

  #takeBy(key: string): TracedCall | undefined {
    const batches = this.#batches.get(key) ?? [];
    for (let batch = batches.at(-1); batch; batch = batches.at(-1)) {
      const call = batch.calls[batch.next++];
      if (batch.next >= batch.calls.length) batches.pop();
      if (call && !this.#answered.has(call)) {
        this.#answered.add(call);
        return call;
      }
    }
    return undefined;
  }
}
