import { groupBy } from "../../run/lists.ts";
import { endOf, successOf, takeoverOf, type Run } from "../../run/run.ts";
import { totalsOf } from "../../run/totals.ts";
import type { StopReason } from "../../run/values.ts";
import { isIdle } from "../entries.ts";
import type { Sketch } from "../loops/loop.ts";
import { Timeline } from "../timeline.ts";

/** What one run of an experiment did after its starting point. */
export interface Trial {
  /** It failed for the provider's reasons, and says nothing of looping. */
  hasFailed: boolean;
  /** The kind of its loop. */
  loop: string | null;
  /** It looped, and then came to an answer by itself. A guard acts only once there is a loop, so this is its measure. */
  gotOut: boolean;
  /** A loop guard stopped it. */
  wasStopped: boolean;
  /** It made a call whose result no recording has. */
  neededUnknown: boolean;
  costUsd: number | null;
  sketch: Sketch;
}

export interface RunTrial extends Trial {
  runId: string;
  variant: string;
  success: boolean | null;
}

const MOST_DOTS = 14;

/** A run that was cut short from outside does not count, and is made again when its experiment goes on. */
export function counts(end: { reason: StopReason; guard: string | null }): boolean {
  return end.reason !== "cancelled" && end.guard !== "daily";
}

export function trialOf(run: Run, timeline = Timeline.of(run)): Trial | undefined {
  const end = endOf(run.events);
  if (!end || !counts(end)) return undefined;
  const start = takeoverOf(run);
  const calls = timeline.calls.filter(({ index }) => index > start);
  const loop = timeline.loops.findings.find(({ wasted }) => wasted.some(({ index }) => index > start));
  // The drawing opens with the call at the start, which the later ones may repeat.
  const shown = timeline.calls
    .slice(Math.max(0, timeline.calls.length - calls.length - 1))
    .slice(0, MOST_DOTS);
  const placeOf = (call: number) => shown.findIndex(({ request }) => request.call === call);
  return {
    hasFailed: end.reason === "failed" && end.guard === null,
    loop: loop?.pattern.kind ?? null,
    gotOut: loop !== undefined && end.reason === "completed",
    wasStopped: end.reason === "no_progress",
    neededUnknown: calls.some(({ result }) => result?.text === null),
    costUsd: totalsOf(run.events.slice(start)).costUsd,
    sketch: {
      dots: shown.map((call) => ({ call: call.request.call, isWasted: isIdle(call) })),
      arcs: shown.flatMap(({ echo }, to) =>
        echo && placeOf(echo.of) >= 0 ? { from: placeOf(echo.of), to, how: echo.how } : [],
      ),
    },
  };
}

export function runTrialOf(run: Run): RunTrial | undefined {
  const trial = trialOf(run);
  return trial && { ...trial, runId: run.id, variant: run.arm ?? "", success: successOf(run) };
}

export function endingOf({ hasFailed, loop, gotOut, success }: RunTrial) {
  if (hasFailed) return "failed";
  if (loop) return gotOut ? "gotOut" : "looped";
  return success ? "passed" : "neither";
}

/** Of the runs that ended in the commonest way, the one of middling length. */
export function typicalOf(trials: readonly RunTrial[]): RunTrial | undefined {
  const [commonest = []] = [...groupBy(trials, endingOf).values()].toSorted((a, b) => b.length - a.length);
  return commonest.toSorted((a, b) => a.sketch.dots.length - b.sketch.dots.length)[commonest.length >> 1];
}
