import { DIAMOND, toolShape } from "../../../analysis/loop-map-plot.ts";
import { isWasted, type CallEntry, type Timeline } from "../../../analysis/timeline.ts";
import { clip, plural } from "../../../trace/words.ts";
import type { Colour, Paint } from "./colours.ts";
import type { Markup } from "./markup.ts";
import { arc, element, label, shape, widthOf } from "./svg.ts";

const MOST_TOOLS = 4;
const SIGN_WIDTH = 22;
const GAP = 12;
const ROW_HEIGHT = 18;

/** Its sign is drawn round the origin. */
type Key = [words: string, sign?: Markup];

export function legendOf(timeline: Timeline, { top, width }: { top: number; width: number }, paint: Paint) {
  let [x, y] = [0, top];
  const body = keysOf(timeline, paint).map(([words, sign]) => {
    const needed = SIGN_WIDTH + widthOf(words, 11);
    if (x > 0 && x + needed > width) [x, y] = [0, y + ROW_HEIGHT];
    const transform = `translate(${Math.round(x) + 8} ${y})`;
    x += needed + GAP;
    return element("g", { transform, "stroke-width": 1.6 }, [sign, label(words, sign ? 13 : -8, 4)]);
  });
  return { body, bottom: y + 10 };
}

function keysOf({ calls, modelCalls }: Timeline, paint: Paint): Key[] {
  const tools = [...new Set(calls.map(({ request }) => request.tool))];
  const has = (test: (call: CallEntry) => boolean) => calls.some(test);
  const solid = (d: string, colour: Colour) => shape(d, [0, 0], 4.5, { fill: paint(colour) });
  const hollow = (colour: Colour) =>
    shape(toolShape(0), [0, 0], 4, { fill: paint("surface"), stroke: paint(colour) });
  const dash = (colour: Colour, how: "same" | "reworded") => arc("M-7 0H7", paint(colour), how);
  const isRefused = ({ result }: CallEntry) => result?.status === "refused";
  const keys: (Key | false)[] = [
    ...tools.slice(0, MOST_TOOLS).map((tool, place): Key => [clip(tool, 28), solid(toolShape(place), "ink")]),
    tools.length > MOST_TOOLS && [`and ${plural(tools.length - MOST_TOOLS, "more tool")}`],
    has((call) => isWasted(call) && !isRefused(call)) && ["nothing new", solid(toolShape(0), "repeat")],
    has((call) => call.echo?.how === "same" && isWasted(call)) && ["same", dash("repeat", "same")],
    has((call) => call.echo?.how === "reworded") && ["reworded", dash("repeat", "reworded")],
    has((call) => call.echo?.how === "same" && !isWasted(call)) && ["healthy repeat", dash("muted", "same")],
    has(isRefused) && [
      "refused",
      hollow(has((call) => isRefused(call) && isWasted(call)) ? "repeat" : "stop"),
    ],
    modelCalls.some(({ request }) => request.purpose === "reflection") && [
      "reflection",
      solid(DIAMOND, "reflection"),
    ],
  ];
  return keys.filter((key) => key !== false);
}
