import { clip, plural } from "../trace/words.ts";
import { DIAMOND, toolShape } from "./loop-map-plot.ts";
import { callsPerDotOf } from "./loop-map.ts";
import { isReflection, isWasted, type CallEntry, type Timeline } from "./timeline.ts";

export interface Key {
  words: string;
  sign?: Sign;
}

export type Sign = { colour: "ink" | "muted" | "repeat" | "stop" | "reflection" } & (
  | { outline: string; isHollow?: boolean }
  | { arc: "same" | "reworded" }
);

const MOST_TOOLS = 4;
const DOT = toolShape(0);

/** What the loop map of this run needs explained, and nothing that it does not show. */
export function keysOf({ calls, modelCalls }: Timeline): Key[] {
  const tools = [...new Set(calls.map(({ request }) => request.tool))];
  const refused = calls.filter(({ result }) => result?.status === "refused");
  const callsPerDot = callsPerDotOf(calls.length);
  const keyFor = (test: (call: CallEntry) => boolean, words: string, sign: Sign) =>
    calls.some(test) && { words, sign };

  const keys: (Key | false)[] = [
    ...tools.slice(0, MOST_TOOLS).map((tool, place): Key => ({
      words: clip(tool, 24),
      sign: { outline: toolShape(place), colour: "ink" },
    })),
    tools.length > MOST_TOOLS && { words: `and ${plural(tools.length - MOST_TOOLS, "more tool")}` },
    keyFor((call) => isWasted(call) && call.result?.status !== "refused", "nothing new", {
      outline: DOT,
      colour: "repeat",
    }),
    keyFor((call) => call.echo?.how === "same" && isWasted(call), "same", { arc: "same", colour: "repeat" }),
    keyFor((call) => call.echo?.how === "reworded", "reworded", { arc: "reworded", colour: "repeat" }),
    keyFor((call) => call.echo?.how === "same" && !isWasted(call), "healthy repeat", {
      arc: "same",
      colour: "muted",
    }),
    refused.length > 0 && {
      words: "refused",
      sign: { outline: DOT, isHollow: true, colour: refused.some(isWasted) ? "repeat" : "stop" },
    },
    modelCalls.some(isReflection) && {
      words: "reflection",
      sign: { outline: DIAMOND, colour: "reflection" },
    },
    callsPerDot > 1 && { words: `a dot stands for ${callsPerDot} calls` },
  ];
  return keys.filter((key) => key !== false);
}
