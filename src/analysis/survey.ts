/** A survey is what a list shows of a run besides its totals: its loops, and where guards would have stopped it. */
import type { GuardKey } from "../engine/policy.ts";
import { PRESETS } from "../engine/presets.ts";
import { eventsOf } from "../run/events.ts";
import type { Run } from "../run/run.ts";
import type { GuardVerdict } from "../run/values.ts";
import { hasFailed } from "./entries.ts";
import { trialOf, type Trial } from "./experiments/trial.ts";
import { runLoopsOf } from "./loops/find.ts";
import type { Loop, RunLoops, Waste } from "./loops/loop.ts";
import { tellingLine } from "./loops/telling-line.ts";
import { worstFirst } from "./loops/waste.ts";
import { observedOutcomeOf, placeOfStop } from "./outcome-facts.ts";
import { replay } from "./replay.ts";
import { wasteIn } from "./spending.ts";
import { Timeline } from "./timeline.ts";

/** Budgets differ from one agent to the next, so a run that no guard saw is judged without them. */
export const SURVEY_PRESET = "loops-only";

/** What guards would have done to a run that they did not steer. */
export interface Prediction {
  /** Its own guards, which only observed, or a replay under `SURVEY_PRESET`. */
  by: "observing" | "replay";
  /** `name` is that of its loop, or else of its guard. `place` reads as "after call 7". */
  stop: { guard: string; name: string; place: string } | null;
}

export interface Survey extends RunLoops {
  /** `undefined` where that is unknown. */
  waste: Waste | undefined;
  /** The name of the stop that ended it. */
  stopName: string | undefined;
  /** `null` where guards did steer it, or too little was recorded to say. */
  prediction: Prediction | null;
  /** Only for a run of an experiment. */
  trial: Trial | undefined;
  /** The names of its tools, and a line for each of its errors. */
  searchText: string;
}

export function surveyOf(run: Run, timeline = Timeline.of(run)): Survey {
  const loops = runLoopsOf(run, timeline);
  const { stop } = timeline.recording;
  return {
    waste: wasteIn(run, timeline),
    stopName: stop && timeline.nameOfStop(stop),
    prediction: predictionFor(run, timeline, loops.lacksContent),
    trial: run.arm === undefined ? undefined : trialOf(run, timeline),
    searchText: searchTextOf(timeline),
    ...loops,
  };
}

const MOST_ERRORS = 30;

function searchTextOf({ calls, modelCalls }: Timeline): string {
  const failed = calls.filter(hasFailed);
  const byCause = new Map(failed.map(({ seen, result }) => [seen?.cause, result?.text ?? ""]));
  const errors = [...byCause.values()].slice(0, MOST_ERRORS).map((text) => tellingLine(text));
  const faults = modelCalls.flatMap(({ outcome }) =>
    outcome?.type === "model-failed" ? outcome.message : [],
  );
  return [...new Set([...calls.map(({ request }) => request.tool), ...errors, ...faults.slice(-1)])].join(
    "\n",
  );
}

function predictionFor(run: Run, timeline: Timeline, lacksContent: boolean): Prediction | null {
  const named = ({ stop, refused }: { stop?: GuardVerdict | null; refused: number[] }) =>
    stop ? { guard: stop.guard, name: timeline.nameOfStop(stop), place: placeOfStop(stop, refused) } : null;
  const observed = observedOutcomeOf(run.events);
  if (observed || eventsOf(run.events, "leg-started").some(({ isObserved }) => isObserved))
    return { by: "observing", stop: observed ? named(observed) : null };
  if (run.origin !== "import" || eventsOf(run.events, "run-ended").length > 0) return null;

  const stop = named(replay(timeline.recording, PRESETS[SURVEY_PRESET]));
  return stop || !lacksContent ? { by: "replay", stop } : null;
}

/** As much of a survey as one row of a table needs. */
export interface Brief extends Pick<Survey, "waste" | "stopName" | "prediction" | "searchText" | "trial"> {
  /** The guards that its content lets be tested. */
  tested: GuardKey[];
  /** The kind of each loop, the dearest first. */
  kinds: string[];
  worst: Pick<Loop, "firstCall" | "cause"> | undefined;
}

export function briefOf(
  { loops, waste, stopName, prediction, searchText, trial }: Survey,
  tested: GuardKey[],
): Brief {
  const ranked = worstFirst(loops);
  const [worst] = ranked.map(({ firstCall, cause }) => ({ firstCall, cause }));
  return {
    waste,
    stopName,
    prediction,
    searchText,
    trial,
    tested,
    kinds: ranked.map(({ kind }) => kind),
    worst,
  };
}
