/** A survey is what a list shows of a run besides its totals: its loops, and where guards would have stopped it. */
import { parseWholePolicy } from "../engine/policy-file.ts";
import { PRESETS } from "../engine/presets.ts";
import { eventsOf } from "../run/events.ts";
import type { Run } from "../run/run.ts";
import { runLoopsOf } from "./loops/find.ts";
import type { Loop, LoopKind, RunLoops } from "./loops/loop.ts";
import { worstFirst } from "./loops/waste.ts";
import { observedOutcomeOf, placeOfStop } from "./outcome-facts.ts";
import { Recording } from "./recording.ts";
import { replay } from "./replay.ts";

/** Budgets differ from one agent to the next, so a run that no guard saw is judged without them. */
export const SURVEY_PRESET = "loops-only";

/** What guards would have done to a run that they did not steer. */
export interface Prediction {
  /** Its own guards, which only observed, or a replay under `SURVEY_PRESET`. */
  by: "observing" | "replay";
  /** `place` reads as "after call 7". */
  stop: { guard: string; place: string } | null;
}

export interface Survey extends RunLoops {
  /** `null` where guards did steer it, or too little was recorded to say. */
  prediction: Prediction | null;
}

export function surveyOf(run: Run): Survey {
  // These are the tool kinds that the run's own view has, so the two find the same loops.
  const kinds = run.settings ? parseWholePolicy(run.settings).policy : { tools: {} };
  const recording = Recording.of(run.events, kinds);
  const loops = runLoopsOf(run, recording);
  return { prediction: predictionFor(run, recording, loops.lacksContent), ...loops };
}

function predictionFor(run: Run, recording: Recording, lacksContent: boolean): Prediction | null {
  const observed = observedOutcomeOf(run.events);
  if (observed || eventsOf(run.events, "leg-started").some(({ isObserved }) => isObserved))
    return { by: "observing", stop: observed?.stop ?? null };
  if (run.origin !== "import" || eventsOf(run.events, "run-ended").length > 0) return null;

  const { stop, refused } = replay(recording, PRESETS[SURVEY_PRESET]);
  if (stop) return { by: "replay", stop: { guard: stop.guard, place: placeOfStop(stop, refused) } };
  return lacksContent ? null : { by: "replay", stop: null };
}

/** As much of a survey as one row of a table needs. */
export interface Brief extends Pick<Survey, "prediction"> {
  /** The kind of each loop, the dearest first. */
  kinds: LoopKind[];
  worst: Pick<Loop, "firstCall" | "cause"> | undefined;
}

export function briefOf({ loops, prediction }: Survey): Brief {
  const ranked = worstFirst(loops);
  const [worst] = ranked.map(({ firstCall, cause }) => ({ firstCall, cause }));
  return { prediction, kinds: ranked.map(({ kind }) => kind), worst };
}
