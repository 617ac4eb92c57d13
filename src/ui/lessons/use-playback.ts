import { useEffect, useMemo, useState } from "react";
import { forkPointsOf } from "../../course/scenarios/parentage.ts";
import type { Run } from "../../run/run.ts";
import { show } from "../timeline/shown-run.ts";
import { usePresenting } from "./presenting.ts";

/** The first steps come slowly enough to read, and then ever faster, so that 200 take about 6 seconds. */
const FRAME_MS = 300;
const nextStep = (step: number) => Math.ceil(step * 1.25);

/** Shows a finished run as far as one of its steps. It plays by itself, except for a presenter. */
export function usePlayback(run: Run | undefined, playsFromStart: boolean) {
  const { isPresenting } = usePresenting();
  const ends = useMemo(() => (run ? [...forkPointsOf(run).slice(1), run.events.length] : []), [run]);
  const [moved, setMoved] = useState<{ run: Run | undefined; step: number }>();
  const isStill = !isPresenting && matchMedia("(prefers-reduced-motion: reduce)").matches;
  const firstStep = playsFromStart && !isStill ? 1 : ends.length;
  const step = Math.min(ends.length, moved && moved.run === run ? moved.step : firstStep);
  const isAtEnd = step === ends.length;

  useEffect(() => {
    if (isAtEnd || isPresenting) return undefined;
    const timer = setTimeout(() => setMoved({ run, step: nextStep(step) }), FRAME_MS);
    return () => clearTimeout(timer);
  }, [run, step, isAtEnd, isPresenting]);

  const shown = useMemo(
    () => run && show({ ...run, events: run.events.slice(0, ends[step - 1]) }),
    [run, ends, step],
  );
  return { shown, step, isAtEnd, goTo: (to: number) => setMoved({ run, step: Math.max(1, to) }) };
}

export type Playback = ReturnType<typeof usePlayback>;
