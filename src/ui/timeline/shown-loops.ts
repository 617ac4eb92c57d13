/** A run's loops, with what the screen calls them. This loads with the first run that is shown. */
import { loopsOf } from "../../analysis/loops/find.ts";
import type { Loop, Remedy, RunLoops } from "../../analysis/loops/loop.ts";
import { spanOf } from "../../analysis/loops/words.ts";
import { patternOf } from "../../engine/guards.ts";
import { loopIdOf } from "../loops/loop-id.ts";
import type { ShownRun } from "./shown-run.ts";

export interface ShownLoop extends Loop {
  id: string;
  name: string;
  /** "Same error, calls 3–10" */
  title: string;
  /** `remedies` with the limit that would have helped, which takes a replay of each limit to find. */
  allRemedies: () => Remedy[];
}

/** Props for a view that can open a run's loops. Lessons omit both. */
export interface LoopsProps {
  loops?: readonly ShownLoop[];
  onOpenLoop?: (loop: ShownLoop) => void;
}

const NO_LIMITS: RunLoops["limits"] = {};

export function showLoops({ run, timeline }: ShownRun): ShownLoop[] {
  // A live run's events can be ahead of its timeline.
  const soFar = { events: run.events.slice(0, timeline.length) };
  let withLimits: Loop[] | undefined;
  return loopsOf(soFar, timeline, NO_LIMITS).map((loop, _place, loops) => {
    const name = patternOf(loop.kind).label;
    return {
      id: loopIdOf(loop, loops),
      name,
      title: `${name}, ${spanOf(loop)}`,
      allRemedies: () =>
        (withLimits ??= loopsOf(soFar, timeline)).find(({ firstIndex }) => firstIndex === loop.firstIndex)
          ?.remedies ?? loop.remedies,
      ...loop,
    };
  });
}
