import type { CallFacts, Effect, ResultFacts } from "../../run/facts.ts";
import type { CallSeen, KnownKind } from "../observation.ts";

export type NewCall = Pick<CallSeen, "call" | "reply" | "tool"> & KnownKind & { facts: CallFacts };

export interface Call extends NewCall {
  effect: Effect;
  followsItself: boolean;
  /** It ran alongside an action, so its result may be from before that action or after it. */
  raced: boolean;
}

/** A declared kind wins over the guessed effect. The one exception: a declared read or poll may still be a pause. */
export function effectOf({ kind, trust, facts: { effect } }: NewCall): Effect {
  if (trust !== "declared" || kind === "auto") return effect;
  if (kind === "write" || kind === "send") return "write";
  return effect === "pause" ? effect : "read";
}

/**
 * Errors are compared by cause, and receipts for a message by wording, so that a fresh id does not make either look
 * new.
 */
export function isSameResult({ effect, facts }: Call, result: ResultFacts, earlier: ResultFacts): boolean {
  if (result.failure) return result.cause === earlier.cause;
  const isMessage = facts.hasMessage && effect !== "read" && !result.signs.includes("pending");
  return isMessage ? result.wording === earlier.wording : result.content === earlier.content;
}
