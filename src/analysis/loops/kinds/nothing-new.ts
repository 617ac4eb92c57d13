import { DEFAULTS, PRESETS } from "../../../engine/presets.ts";
import { causeRemedy, promptRemedy } from "../advice.ts";
import { diagnose } from "../diagnose.ts";
import type { Finding, Kind } from "../kind.ts";
import { gistOf, isOpenEnded, quoteCall, quoteCalls, quoteResult, quoteTrouble } from "../quote.ts";
import { commonest } from "../story.ts";
import { idleStretchesOf, isMostOf, type Stretch } from "../stretches.ts";

export const nothingNew: Kind = {
  label: "Nothing new",
  lesson: "wandering",
  headline: (tools) => `The agent varies its calls to ${tools}, and learns nothing`,
  limits: [{ title: "Stop after five tries that bring nothing new.", change: { stall: { max: 5 } } }],
  find: (story) =>
    idleStretchesOf(story)
      .filter((stretch) => stretch.reaches(stretch.longestDrySpell, leastTriesFor(stretch)))
      // Calls that only go back over old ground are a repeat or a cycle, or too few to be either.
      .filter(
        (stretch) =>
          !isMostOf(
            stretch.idle.filter(({ lastVisit }) => lastVisit),
            stretch,
          ),
      )
      .map(findingOf),
};

/** In a shell, several checks in a row may rightly show only what the agent expected. */
function leastTriesFor({ idle }: Stretch): number {
  const isChecking = idle.some(
    (move) => isOpenEnded(move) && !move.seen?.signs.some((sign) => sign === "echo" || sign === "page"),
  );
  return (isChecking ? PRESETS.coding : DEFAULTS).stall.max;
}

function findingOf(stretch: Stretch): Finding {
  const { idle } = stretch;
  const [first] = idle;
  const alike = commonest(idle, (move) => gistOf(quoteResult(move), move.args));
  const [example = first] = alike;
  const isEcho = isMostOf(
    idle.filter(({ seen }) => seen?.signs.includes("echo")),
    stretch,
  );
  const trouble = isMostOf(alike, stretch) ? quoteTrouble(example) : undefined;
  // What a shell or a browser gave back says less than what it was asked.
  const isOneAnswer = !isEcho && isMostOf(alike, stretch) && !isOpenEnded(example);
  const isMiss = isOneAnswer && example.seen?.signs.includes("miss");
  const answer = trouble ?? (isOneAnswer ? quoteResult(example) : undefined);
  const byCalls = isOpenEnded(first) ? gistOf(quoteCall(first)) : "";
  return {
    first,
    wasted: idle,
    cause: answer ?? quoteCalls(idle, ", "),
    gist: isEcho ? "echo" : answer === undefined ? byCalls : gistOf(answer, example.args),
    sentence: `${idle.length} calls ${isEcho ? "only printed their own words" : "brought nothing that the run had not seen"}.`,
    remedies: [
      diagnose(trouble),
      isMiss &&
        causeRemedy(
          `Make ${example.tool} say when there is no more to find.`,
          "It gives the same empty answer to each request, and the agent takes none of them as final.",
        ),
      promptRemedy(
        first,
        isEcho
          ? {
              title: "Tell it to act, and not to announce.",
              seen: "Its calls only printed what it meant to do.",
              line: "Do not call a tool only to print a message. Take the step itself, or say why you cannot.",
            }
          : {
              title: "Tell it when to change course.",
              seen: "It kept to one approach after that had stopped bringing anything.",
              line: "If three calls in a row tell you nothing new, change your approach, or answer with what you have.",
            },
      ),
    ],
  };
}
