/**
 * Detects the point at which a live run under another policy would diverge from a recording. From there on, a replay
 * is an estimate.
 */
import { stringify } from "safe-stable-stringify";
import { keptBackMs } from "../engine/budgets/deadline.ts";
import type { Meter } from "../engine/budgets/meter.ts";
import type { Observation } from "../engine/observation.ts";
import type { Policy } from "../engine/policy.ts";
import type { JsonObject } from "../run/json.ts";
import type { GuardVerdict } from "../run/values.ts";
import type { Moment, Recording } from "./recording.ts";

export class Departure {
  hasHappened: boolean;
  readonly #policy: Policy;
  readonly #reflectsOtherwise: boolean;
  readonly #longestReply: number;
  readonly #faultAt: number;
  readonly #workMs: number;

  /** `earlier` are the policies that steered the run. An imported or observed one has none. */
  constructor({ statesLimits, firstFaultAt }: Recording, policy: Policy, earlier: readonly JsonObject[]) {
    const changes = (...settings: (keyof Policy)[]) =>
      earlier.some((old) => settings.some((name) => stringify(old[name]) !== stringify(policy[name])));
    const { deadline } = policy;
    this.#policy = policy;
    // Every request would differ from the first on.
    this.hasHappened = changes("maxOutputTokens") || (statesLimits && changes("steps", "cost", "deadline"));
    this.#reflectsOtherwise = earlier.length === 0 || changes("reflection");
    this.#longestReply = earlier.length === 0 ? policy.maxOutputTokens : Infinity;
    // These decide what the loop does about a call that fails or times out.
    this.#faultAt = changes("retries", "reconcile", "tools", "deadline", "forcedAnswer")
      ? firstFaultAt
      : Infinity;
    // Loopscope's own loop cuts a call off at the deadline, and then what it returned is never seen.
    this.#workMs =
      deadline && changes("deadline", "forcedAnswer")
        ? deadline.maxSeconds * 1000 - keptBackMs(policy)
        : Infinity;
  }

  /** Call before the guards judge the moment. */
  approach({ index }: Moment, seen: Observation, meter: Meter): void {
    this.reach(index);
    this.hasHappened ||= seen.type !== "turn" && meter.turnElapsedMs(seen.atMs) >= this.#workMs;
    this.hasHappened ||= seen.type === "charge" && (seen.outputTokens ?? 0) > this.#longestReply;
    if (seen.type !== "request" || !this.#reflectsOtherwise) return;
    this.hasHappened ||= meter.isReflectionDue(this.#policy) !== (seen.purpose === "reflection");
  }

  /** Call with the position of an event that the run gets to. */
  reach(index: number): void {
    this.hasHappened ||= index >= this.#faultAt;
  }

  /**
   * Call after the guards have judged the moment. If the agent would be told something different, it might act
   * differently.
   */
  compare(recorded: readonly GuardVerdict[], found: readonly GuardVerdict[]): void {
    this.hasHappened ||= (found.length > 0 || recorded.length > 0) && steering(found) !== steering(recorded);
  }
}

function steering(verdicts: readonly GuardVerdict[]): string {
  return verdicts
    .flatMap(({ guard, action }) => (action === "mark" || action === "stop" ? [] : [guard, action]))
    .join();
}
