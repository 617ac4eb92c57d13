import type { CallEntry } from "../entries.ts";
import { callOf, type Finding, type LoopEntry } from "./finder.ts";
import type { Sketch } from "./loop.ts";

const DOTS = { before: 2, most: 14 };

/** `calls` are all the calls of the run. */
export function sketchOf({ first, last, wasted }: Finding, calls: readonly CallEntry[]): Sketch {
  const [opening = last] = wasted;
  const isWasted = new Set(wasted.slice(0, DOTS.most));
  const inOrder = (some: LoopEntry[]) => [...new Set(some)].toSorted((a, b) => a.index - b.index);
  const nearby = calls.slice(Math.max(0, callOf(first) - 1 - DOTS.before), callOf(opening) + DOTS.most);
  const all = inOrder([...nearby, first, ...isWasted]).filter(({ index }) => index <= last.index);
  const lead = all.filter(({ index }) => index < opening.index);
  const rest = all.slice(lead.length);
  // A long gap between the first try and the first repeat is shortened, so that the loop itself fits in the picture.
  const shown = [...lead.slice(0, DOTS.most - Math.min(rest.length, DOTS.most / 2 - 1)), ...rest].slice(
    0,
    DOTS.most,
  );

  return {
    dots: shown.map((one) => ({
      call: one.type === "call" ? callOf(one) : null,
      isWasted: isWasted.has(one),
    })),
    arcs: shown.flatMap((one, to) => {
      if (!isWasted.has(one)) return [];
      const { echo, seen } = one.type === "call" ? one : { echo: null, seen: undefined };
      const source = calls[(echo?.of ?? seen?.answeredAt ?? 0) - 1];
      const from = shown.indexOf(source && shown.includes(source) ? source : first);
      return from >= 0 && from < to ? { from, to, how: echo?.how ?? "same" } : [];
    }),
  };
}
