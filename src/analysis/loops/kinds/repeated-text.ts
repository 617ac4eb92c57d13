import { DEFAULTS } from "../../../engine/presets.ts";
import { causeRemedy, promptRemedy } from "../advice.ts";
import type { Finding, Kind } from "../kind.ts";
import { gistOf } from "../quote.ts";
import { commonest, groupBy, type Reply } from "../story.ts";
import { rowsOf, type Some } from "../stretches.ts";
import { openingOf } from "../telling-line.ts";

const LEAST_STALE_REPLIES = 3;

export const repeatedText: Kind = {
  label: "Repeated text",
  lesson: "done-is-a-claim",
  headline: () => "The agent says the same again, and calls no tool",
  limits: [{ title: "Stop when replies only repeat themselves.", change: { textLoop: {} } }],
  find: ({ replies }) =>
    // Replies with no call between them share the number of the last call.
    [...groupBy(replies, ({ lane, call }) => `${call} ${lane}`).values()]
      .flatMap((some) => rowsOf(some, (_last, next) => next.isStale))
      .flatMap((row) => {
        const [first, ...stale] = row;
        if (first.repeats >= DEFAULTS.textLoop.inReply) return withinReply(row);
        const isLoop = stale.length >= LEAST_STALE_REPLIES || stale.some(({ isStop }) => isStop);
        return isLoop ? acrossReplies(first, stale) : [];
      }),
};

function withinReply(row: Some<Reply>): Finding {
  const [first] = row;
  const sentences = first.text.split(/(?<=[.!?])\s+|(?<=[。！？\n])/).map((one) => one.trim());
  const cause = openingOf(commonest(sentences.filter(Boolean), (one) => one)[0] ?? "");
  return {
    first,
    wasted: row,
    cause,
    gist: gistOf(cause),
    sentence: `A reply went over the same words ${first.repeats} times.`,
    remedies: [
      causeRemedy(
        "Change the model's sampling settings.",
        "The model got stuck inside one reply, where no instruction reaches it. Try a repetition penalty, a higher temperature or a lower cap on output.",
      ),
    ],
  };
}

function acrossReplies(first: Reply, wasted: Reply[]): Finding {
  const cause = openingOf(commonest(wasted, ({ text }) => text)[0]?.text ?? "");
  const prompts = commonest(wasted, ({ prompt }) => gistOf(openingOf(prompt ?? "")));
  const nag = prompts.length > wasted.length / 2 ? openingOf(prompts[0]?.prompt ?? "", 120) : "";
  return {
    first,
    wasted,
    cause,
    gist: gistOf(cause),
    sentence: `${wasted.length} replies in a row said nothing new and called no tool.`,
    remedies: [
      nag !== "" &&
        causeRemedy(
          "Limit how often the agent is sent back.",
          `The replies answer the same message: “${nag}”`,
        ),
      nag !== "" &&
        promptRemedy(first, {
          title: "Tell it to act on an objection.",
          seen: "It answered the same message with the same words.",
          line: "If your answer is sent back, do not give it again. Do what the message asks, or say plainly why you cannot.",
        }),
    ],
  };
}
