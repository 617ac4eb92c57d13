/** Classifies what a result added to the run. Doubtful cases are decided in the agent's favour. */
import type { CallFacts, Effect, ResultFacts } from "../../run/facts.ts";
import type { Gain } from "../observation.ts";

interface FirstCall extends Pick<CallFacts, "asksAnew"> {
  effect: Effect;
  /** A shell command, whose write may have been made although a later part of it failed. */
  isCommand: boolean;
  /** Some of its text has not been seen since the last change or compaction. */
  refreshesMemory: boolean;
  /** No call has had this very result. */
  isUnique: boolean;
  isKnownError: boolean;
  followsEcho: boolean;
}

/** The gain from a call that the agent has not made before. */
export function gainOfFirst({ failure, novelty, signs }: ResultFacts, call: FirstCall): Gain {
  const { effect, asksAnew } = call;
  const isSilent = signs.includes("silent");
  if (effect === "note") return "familiar";
  if (!failure && (effect === "write" || (effect === "unknown" && isSilent))) return "change";
  if (effect === "pause") return novelty > 0 ? "evidence" : "wait";
  // A single `echo "Starting"` is harmless. Several in a row only fill time.
  if (signs.includes("echo")) return call.followsEcho ? "nothing" : "familiar";
  if (signs.includes("miss") && effect !== "write") {
    // A silent failure, such as `grep` exiting with 1, is a valid "no" even to a rephrased request.
    const isNewQuestion = asksAnew === "variant" ? failure && isSilent : asksAnew;
    return isNewQuestion || (failure && !isSilent && !call.isKnownError) ? "familiar" : "nothing";
  }
  if (novelty > 0 && !call.isKnownError) return "evidence";
  if (failure) return effect === "write" && call.isCommand ? "familiar" : "nothing";
  // Looking again after a change is worth doing. A click that only rearranges a page has still done something.
  if (call.refreshesMemory || (effect !== "read" && call.isUnique && signs.includes("page")))
    return "familiar";
  // The same short answer about another id or path is fair. The same hits for other words mean a useless rewording.
  return asksAnew === "item" && signs.includes("short") ? "familiar" : "nothing";
}

interface RepeatedCall {
  effect: Effect;
  isPoll: boolean;
  isDraw: boolean;
  /** The result differs from every earlier result of this call. */
  hasMoved: boolean;
  followsItself: boolean;
  followsPause: boolean;
  /** The request that led to it has been made again, after an answer. */
  isAskedFor: boolean;
  /** Since it was last made, something has changed, or the agent has followed up its result. */
  hasReasonToRepeat: boolean;
}

/** The gain from a call that the agent has made before. */
export function gainOfRepeat({ failure, signs }: ResultFacts, call: RepeatedCall): Gain {
  const { effect } = call;
  if (call.hasMoved) return "change";
  if (effect === "write") return call.isAskedFor ? "familiar" : "nothing";
  const isLook = effect === "watch" || (effect === "read" && signs.includes("page"));
  const mayHideProgress = effect === "press" ? signs.includes("short") : isLook && call.followsItself;
  const mayBeWaiting = mayHideProgress || (call.isPoll && effect !== "press") || signs.includes("pending");
  if ((!failure && mayBeWaiting) || effect === "pause" || call.followsPause) return "wait";
  return call.hasReasonToRepeat || call.isDraw ? "familiar" : "nothing";
}
