import { plural } from "../../../run/words.ts";
import { causeRemedy, promptRemedy } from "../advice.ts";
import type { Finding, Kind } from "../kind.ts";
import { quoteCalls } from "../quote.ts";
import type { Move } from "../story.ts";
import { idleStretchesOf, isMostOf } from "../stretches.ts";

export const reread: Kind = {
  label: "Reread after compaction",
  lesson: "duplicates",
  headline: (tools) => `The agent reads the same things with ${tools} after each compaction`,
  limits: [{ title: "Stop when the same calls go round again.", change: { cycle: { laps: 2 } } }],
  find: (story) =>
    idleStretchesOf(story).flatMap((stretch) => {
      const lastTime = ({ asked }: Move) => story.byCall.get(asked.repeat?.last ?? 0);
      // The engine allows one reread after a compaction, so `idle` holds only the rereads beyond that.
      const rereads = stretch.idle.filter((move) => (lastTime(move) ?? move).compactions < move.compactions);
      const first = rereads[0] && lastTime(rereads[0]);
      const isLoop = first && isMostOf(rereads, stretch) && stretch.reaches(rereads.length, 3);
      return isLoop ? findingOf(first, rereads) : [];
    }),
};

function findingOf(first: Move, wasted: Move[]): Finding {
  const things = new Set(wasted.map(({ original }) => original)).size;
  const compactions = new Set(wasted.map((move) => move.compactions)).size;
  return {
    first,
    wasted,
    cause: quoteCalls(wasted, ", "),
    gist: "",
    sentence: `The agent made the same ${plural(things, "read")} again after ${plural(compactions, "more compaction")}, and got no further in between.`,
    remedies: [
      causeRemedy(
        "Keep what was learned in the summary, or return less at a time.",
        "What the agent reads is compacted away before it is used, so it reads it again.",
      ),
      promptRemedy(first, {
        title: "Tell it to take notes.",
        seen: "It read everything again before it acted on any of it.",
        line: "Read one thing at a time, and act on it or write down what you need from it before you read the next.",
      }),
    ],
  };
}
