import { formatCount } from "../../run/words.ts";
import { defineGuard } from "../guard.ts";
import { hasCalls, hasContent, hasSteps, type Observation } from "../observation.ts";
import { range, whole } from "../setting.ts";
import { stronger, type VerdictDraft } from "../verdict.ts";
import type { Pattern } from "./pattern.ts";
import type { Description, OpenStretch, Stretch } from "./stretch.ts";

const LOOP_REPLIES = 3;

const REPEATED_TEXT: Pattern = {
  kind: "repeated-text",
  label: "Repeated text",
  lesson: "done-is-a-claim",
  specificity: 9,
  headline: () => "The agent says the same again, and calls no tool",
  cause: "words",
  limits: [{ title: "Stop when replies only repeat themselves.", change: { textLoop: {} } }],
  remedies: ({ replies }) => [
    replies.every(({ repeats }) => repeats > 1) && {
      title: "Change the model's sampling settings.",
      detail:
        "The model got stuck inside one reply, where no instruction reaches it. Try a repetition penalty, a higher temperature or a lower cap on output.",
    },
  ],
};

/** Unlike the other loop guards, this counts on across turns, since a hook or another agent may be starting them. */
export const textLoop = defineGuard({
  key: "textLoop",
  label: "Repeated text",
  explanation:
    "Stops when one reply keeps repeating itself, or when several replies in a row say the same thing and call no tool.",
  lesson: "done-is-a-claim",
  settings: {
    replies: whole("Replies in a row with nothing new", 5, { min: 2 }),
    inReply: whole("Repeats within one reply", 10, { min: 2 }),
  },
  main: { key: "replies", stops: range(2, 12), format: (count) => `${count} replies` },
  patterns: [REPEATED_TEXT],
  canTest: (seen) => hasSteps(seen) && (hasContent(seen) || !hasCalls(seen)),
  loosen: ({ replies, inReply }) => ({ replies: replies + 2, inReply: inReply * 2 }),
  code: () => ({ afterModel: ['if (sameReplies >= #) return stop("no_progress");'] }),
  sees: ["charge", "call"],
  watch({ replies, inReply }, { open }) {
    const byLane = new Map<string | undefined, Record<"within" | "across", ReplyWatcher>>();
    return (seen) => {
      let lane = byLane.get(seen.lane);
      if (!lane)
        byLane.set(
          seen.lane,
          (lane = { within: watchWithin(inReply, open), across: watchAcross(replies, open) }),
        );
      return stronger(lane.within(seen), lane.across(seen));
    };
  },
});

type ReplyWatcher = (seen: Extract<Observation, { type: "charge" | "call" }>) => VerdictDraft | undefined;

/** A reply that goes over the same words. Several such replies in a row are one stretch. */
function watchWithin(limit: number, open: OpenStretch): ReplyWatcher {
  let looping: Stretch<{ reply: number; repeats: number }> | undefined;
  return (seen) => {
    if (seen.type !== "charge" || !seen.reply) return undefined;
    const { number: reply, repeats } = seen.reply;
    if (repeats < limit) looping = undefined;
    // A stricter policy than this one may stop a reply with fewer repeats, so it gets a stretch too.
    const replies = repeats > 1 ? (looping ?? open(describeWithin)).add({ reply, repeats }) : undefined;
    return repeats >= limit ? (looping = replies)?.stop(repeats, limit) : undefined;
  };
}

function describeWithin({ items }: Stretch<{ reply: number; repeats: number }>): Description {
  return {
    pattern: REPEATED_TEXT,
    sentence: `The reply repeats itself ${formatCount(items.at(-1)?.repeats ?? 0)} times, and says nothing new.`,
  };
}

/** Replies in a row that say nothing new and call no tool. */
function watchAcross(limit: number, open: OpenStretch): ReplyWatcher {
  let stale: Stretch | undefined;
  return (seen) => {
    const reply = seen.type === "charge" ? seen.reply : null;
    if (seen.type === "call" || (reply?.isStale === false && !seen.reflection)) stale = undefined;
    if (!reply?.isStale) return undefined;
    stale = (stale ?? open(describeStale)).add({ reply: reply.number });
    stale.isLoop = stale.tries >= LOOP_REPLIES;
    return stale.judge(limit);
  };
}

function describeStale({ tries }: Stretch): Description {
  return {
    pattern: REPEATED_TEXT,
    sentence: `${tries} replies in a row said nothing new and called no tool.`,
    advice: "Do what is being asked of you, or say plainly what you cannot do and why.",
  };
}
