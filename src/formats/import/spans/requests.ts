/** Pairs the calls that replies requested with the tool spans that ran them. */
import { argsKey } from "../messages/history.ts";
import type { TracedCall } from "../move.ts";
import type { ToolSpan } from "./span.ts";

/** The requests of one trace that no tool span has run yet. */
export class Requests {
  readonly #byKey = new Map<string, TracedCall[]>();
  readonly #taken = new Set<TracedCall>();
  readonly #spanCallIds: Set<string | undefined>;

  constructor(tools: ToolSpan[]) {
    this.#spanCallIds = new Set(tools.map(({ callId }) => callId));
  }

  /** Ids repeat, so the latest reply is offered first, and its calls in their order. */
  add(calls: TracedCall[], lane = ""): void {
    for (const call of calls.toReversed()) {
      for (const key of this.#keysOf(call, lane)) {
        const stack = this.#byKey.get(key) ?? [];
        this.#byKey.set(key, stack);
        stack.push(call);
      }
    }
  }

  take({ callId, tool, args }: ToolSpan, lane = ""): TracedCall | undefined {
    // Where both have an id and the two differ, only equal arguments show that they are one call.
    const keys =
      callId === undefined
        ? [argsKey(tool, args), `tool ${tool}`]
        : [`id ${callId}`, argsKey(tool, args), `no-id ${tool}`];
    const inLane = keys.map((key) => `${lane} ${key}`);
    for (const key of callId === undefined ? inLane : [...inLane, `any-lane ${callId}`]) {
      const stack = this.#byKey.get(key) ?? [];
      for (let call = stack.pop(); call; call = stack.pop()) {
        if (this.#taken.has(call)) continue;
        this.#taken.add(call);
        return call;
      }
    }
    return undefined;
  }

  #keysOf({ id, tool, args }: TracedCall, lane: string): string[] {
    if (this.#spanCallIds.has(id)) return [`${lane} id ${id}`, `any-lane ${id}`];
    const keys = [`tool ${tool}`];
    if (args !== null) keys.push(argsKey(tool, args));
    if (!id) keys.push(`no-id ${tool}`);
    return keys.map((key) => `${lane} ${key}`);
  }
}
