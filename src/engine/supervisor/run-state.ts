import type { EventOf, RunEvent } from "../../run/events.ts";
import type { JsonObject } from "../../run/json.ts";
import type { GuardVerdict } from "../../run/values.ts";
import { textLoop } from "../patterns/text-loop.ts";

/** Where a run stands. It is a fold over events and nothing else, so another process can rebuild it from them. */
export class RunState {
  leg: EventOf<"leg-started"> | undefined;
  /** The policy that was last recorded. */
  policy: JsonObject | undefined;
  /** The model call in flight. */
  request: EventOf<"model-requested"> | undefined;
  /** Model calls that have failed since the last reply. */
  failedTries = 0;
  todayUsd: number | undefined;
  dearestUsd: number | null = null;
  stop: GuardVerdict | undefined;
  hasTriedForcedAnswer = false;
  /** The last reflection said that the model can answer. */
  isReady = false;

  /**
   * Warnings not yet sent, by guard. Providers allow no message between a reply and its tool results, so a warning
   * waits for the step to end.
   */
  readonly #warnings = new Map<string, string>();

  /** What the model has yet to be told. */
  get warning(): string | undefined {
    return [...new Set(this.#warnings.values())].join("\n") || undefined;
  }

  /** A person's message starts the loop guards afresh, so their warnings lapse. `textLoop` counts on across turns. */
  startTurn(): void {
    for (const guard of this.#warnings.keys()) if (guard !== textLoop.key) this.#warnings.delete(guard);
  }

  add(event: RunEvent): void {
    switch (event.type) {
      case "leg-started":
        [this.leg, this.policy, this.failedTries] = [event, event.policy ?? this.policy, 0];
        break;
      case "user-said":
        [this.isReady, this.failedTries] = [false, 0];
        for (const [guard, told] of this.#warnings)
          if (event.text.includes(told)) this.#warnings.delete(guard);
        break;
      case "model-requested":
        [this.request, this.todayUsd] = [event, event.todayUsd];
        this.hasTriedForcedAnswer = event.purpose === "forced-answer";
        break;
      case "model-replied": {
        const { costUsd } = event.charge;
        [this.request, this.isReady, this.failedTries] = [undefined, false, 0];
        if (costUsd !== null) this.dearestUsd = Math.max(this.dearestUsd ?? 0, costUsd);
        break;
      }
      case "model-failed":
        [this.request, this.failedTries] = [undefined, this.failedTries + 1];
        break;
      case "guard-fired":
        this.#apply(event.verdict);
        break;
      default:
    }
  }

  #apply(verdict: GuardVerdict): void {
    if (verdict.isObserved) return;
    if (verdict.action === "warn" && verdict.told) this.#warnings.set(verdict.guard, verdict.told);
    if (verdict.action === "ask") this.isReady = true;
    // A request that is stopped never goes out.
    if (verdict.action === "stop") [this.stop, this.request] = [this.stop ?? verdict, undefined];
  }
}
