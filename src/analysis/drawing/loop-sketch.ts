/** The opening of a loop: its calls in a row, with an arc back from each one that goes over old ground. */
import { plural } from "../../run/words.ts";
import type { Sketch } from "../loops/loop.ts";
import { arc, label, marker, rounded, toolShape, type Drawing } from "./shapes.ts";

/** `pitch` is the most room that a dot gets, and `rise` is the height of the longest arc. */
const SIZES = {
  thumbnail: { pitch: 11, rise: 28, radius: 2.5, strokeWidth: 1, below: 3 },
  row: { pitch: 27, rise: 30, radius: 5, strokeWidth: 1.4, below: 7 },
  full: { pitch: 56, rise: 78, radius: 5, strokeWidth: 1.4, below: 24 },
};

const CHAR_WIDTH = 7;

export function drawSketch({ dots, arcs }: Sketch, width: number, size: keyof typeof SIZES): Drawing {
  const { pitch, rise, radius, strokeWidth, below } = SIZES[size];
  const margin = 2 * radius;
  const gap = Math.min(pitch, Math.max(0, width - 2 * margin) / Math.max(1, dots.length - 1));
  const x = (place: number) => rounded(margin + place * gap);
  const y = rise + 2;
  const longest = Math.max(3, ...arcs.map(({ from, to }) => to - from));
  const names = dots.map(({ call }) => String(call ?? "reply"));
  // Where the names would touch, only every second or third dot has one.
  const every = Math.ceil((CHAR_WIDTH * (1 + Math.max(...names.map(({ length }) => length)))) / gap);
  const dashes = size === "thumbnail" && { strokeDasharray: "2 2" };

  const shapes = [
    ...arcs.map(({ from, to, how }) => {
      const [across, up] = [((to - from) * gap) / 2, rise * Math.sqrt((to - from) / longest)].map(rounded);
      const d = `M${x(from)} ${y}A${across} ${up} 0 0 1 ${x(to)} ${y}`;
      return arc(d, how, true, { strokeWidth, ...(how === "reworded" && dashes) });
    }),
    ...dots.flatMap(({ call, isWasted }, place) => [
      marker(toolShape(0), [x(place), y], radius, isWasted ? "repeat" : "ink", call === null),
      ...(size === "full" && place % every === 0
        ? [label(names[place] ?? "", x(place), y + 21, { textAnchor: "middle" })]
        : []),
    ]),
  ];
  const wasted = dots.filter(({ isWasted }) => isWasted).length;
  return {
    shapes,
    height: y + below,
    description: `How the loop opens: ${plural(dots.length, "move")}, of which ${wasted} went over old ground`,
  };
}
