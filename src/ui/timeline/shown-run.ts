import type { Recording } from "../../analysis/recording.ts";
import { Timeline } from "../../analysis/timeline.ts";
import { choiceOf } from "../../engine/policy-file.ts";
import type { PolicyChoice } from "../../engine/presets.ts";
import type { EventOf } from "../../run/events.ts";
import { endOf, type Run } from "../../run/run.ts";
import type { ModelInfo } from "../../run/values.ts";
import { pauseForPage } from "../kit/pause.ts";

/** A run with what the screens derive from it. */
export interface ShownRun {
  run: Run;
  choice: PolicyChoice;
  timeline: Timeline;
  model: ModelInfo | undefined;
  end: EventOf<"run-ended"> | undefined;
}

interface Derived extends Pick<ShownRun, "choice" | "timeline"> {
  /** The most events that the timeline can take in. One that was given a recording cannot go past it. */
  capacity: number;
}

/** A live run keeps its list of events as that grows, so its timeline only has to catch up. */
const derived = new WeakMap<Run["events"], Derived>();

function derive(run: Run, recording?: Recording): Derived {
  const { settings, events } = run;
  const known = derived.get(events);
  if (known && events.length <= known.capacity) return known;
  const choice = choiceOf(run);
  const timeline = new Timeline(choice.policy, { showsTask: !settings, recording });
  const fresh = { choice, timeline, capacity: recording ? events.length : Infinity };
  derived.set(events, fresh);
  return fresh;
}

export function show(run: Run): ShownRun {
  const { choice, timeline } = derive(run);
  const { events } = run;
  const model = events.findLast((event) => event.type === "leg-started")?.model;
  return { run, choice, timeline: timeline.follow(run), model, end: endOf(events) };
}

const EVENTS_AT_A_TIME = 200;

/** Reads a stored run in slices, so that a long one does not hold up the page when it is shown. */
export async function readyToShow(run: Run, recording?: Recording): Promise<ShownRun> {
  const { timeline } = derive(run, recording);
  const pause = pauseForPage();
  while (timeline.catchUp(run.events, EVENTS_AT_A_TIME).length < run.events.length) await pause();
  return show(run);
}

/** An entry by its index, or the terminal record. */
export type Selection = number | "record";
