import { defineGuard, stop } from "../guard.ts";
import { Tally } from "./stretch.ts";

/** Unlike the loop guards, this is not reset by a user message, since a hook or another agent may be sending those. */
export const textLoop = defineGuard("textLoop", ["charge", "call"], ({ replies: limit, inReply }) => {
  /** By lane. */
  const stale = new Map<string | undefined, Tally>();

  return (seen, { toolCall }) => {
    const reply = seen.type === "charge" ? seen.reply : null;
    if (reply && reply.repeats >= inReply) {
      const sentence = `The reply goes over the same words ${reply.repeats} times, and says nothing new.`;
      return stop("no_progress", sentence, { measured: reply.repeats, limit: inReply });
    }
    if (seen.type === "call" || (reply?.isStale === false && !seen.reflection)) stale.delete(seen.lane);
    if (!reply?.isStale) return undefined;

    const tally = stale.get(seen.lane) ?? new Tally();
    stale.set(seen.lane, tally.add({ call: toolCall, reply: tally.tries }));
    const verdict = tally.judge(limit, () => ({
      sentence: `${tally.tries} replies in a row said nothing new and called no tool.`,
      advice: "Do what is being asked of you, or say plainly what you cannot do and why.",
    }));
    return verdict && { ...verdict, evidence: { ...verdict.evidence, calls: [] } };
  };
});
