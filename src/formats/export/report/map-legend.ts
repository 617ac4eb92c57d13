import { keysOf, type Sign } from "../../../analysis/loop-map-legend.ts";
import type { Timeline } from "../../../analysis/timeline.ts";
import type { Paint } from "./colours.ts";
import type { Markup } from "./markup.ts";
import { arc, element, label, shape, widthOf } from "./svg.ts";

const SIGN_WIDTH = 22;
const GAP = 12;
const ROW_HEIGHT = 18;

export function legendOf(timeline: Timeline, { top, width }: { top: number; width: number }, paint: Paint) {
  let [x, y] = [0, top];
  const body = keysOf(timeline).map(({ words, sign }) => {
    const needed = SIGN_WIDTH + widthOf(words, 11);
    if (x > 0 && x + needed > width) [x, y] = [0, y + ROW_HEIGHT];
    const transform = `translate(${Math.round(x) + 8} ${y})`;
    x += needed + GAP;
    return element("g", { transform, "stroke-width": 1.6 }, [
      sign && draw(sign, paint),
      label(words, sign ? 13 : -8, 4),
    ]);
  });
  return { body, bottom: y + 10 };
}

/** Round the origin. */
function draw(sign: Sign, paint: Paint): Markup {
  const colour = paint(sign.colour);
  if ("arc" in sign) return arc("M-7 0H7", colour, sign.arc);
  return sign.isHollow
    ? shape(sign.outline, [0, 0], 4, { fill: paint("surface"), stroke: colour })
    : shape(sign.outline, [0, 0], 4.5, { fill: colour });
}
