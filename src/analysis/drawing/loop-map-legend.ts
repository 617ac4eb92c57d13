import { clip, plural } from "../../run/words.ts";
import { isIdle, isReflection, type CallEntry } from "../entries.ts";
import { callsPerDotOf } from "../loop-map.ts";
import type { Timeline } from "../timeline.ts";
import { arc, DIAMOND, marker, toolShape, type Colour, type Key, type Shape } from "./shapes.ts";

const MOST_TOOLS = 4;
const DOT = toolShape(0);
const DASH = "M-7 0H7";

/** What the loop map of this run needs explained, and nothing that it does not show. */
export function keysOf({ calls, modelCalls }: Timeline, callsInView = calls.length): Key[] {
  const tools = [...new Set(calls.map(({ request }) => request.tool))];
  const refused = calls.filter(({ result }) => result?.status === "refused");
  const callsPerDot = callsPerDotOf(callsInView);
  const signOf = (outline: string, colour: Colour, isHollow = false) =>
    marker(outline, [0, 0], 4.2, colour, isHollow);
  const keyFor = (test: (call: CallEntry) => boolean, words: string, sign: Shape) =>
    calls.some(test) && { words, sign };

  const keys: (Key | false)[] = [
    ...tools
      .slice(0, MOST_TOOLS)
      .map((tool, place) => ({ words: clip(tool, 24), sign: signOf(toolShape(place), "ink") })),
    tools.length > MOST_TOOLS && { words: `and ${plural(tools.length - MOST_TOOLS, "more tool")}` },
    keyFor((call) => isIdle(call) && call.result?.status !== "refused", "nothing new", signOf(DOT, "repeat")),
    keyFor((call) => call.echo?.how === "same" && isIdle(call), "same", arc(DASH, "same", true)),
    keyFor((call) => call.echo?.how === "reworded", "reworded", arc(DASH, "reworded", true)),
    keyFor(
      (call) => call.echo?.how === "same" && !isIdle(call) && !!call.result,
      "healthy repeat",
      arc(DASH, "same", false),
    ),
    refused.length > 0 && {
      words: "refused",
      sign: signOf(DOT, refused.some(isIdle) ? "repeat" : "stop", true),
    },
    modelCalls.some(isReflection) && { words: "reflection", sign: signOf(DIAMOND, "reflection") },
    callsPerDot > 1 && { words: `a dot stands for ${callsPerDot} calls` },
  ];
  return keys.filter((key) => key !== false);
}
