import { Timeline } from "../../analysis/timeline.ts";
import { toLoopscopeJson } from "../../formats/export/loopscope.ts";
import { parsePolicy } from "../../guards/policy-file.ts";
import type { PolicyChoice } from "../../guards/presets.ts";
import type { EventOf } from "../../trace/events.ts";
import { endOf, type Run, type RunSettings } from "../../trace/run.ts";
import type { ModelInfo } from "../../trace/values.ts";
import { download } from "../kit/download.ts";

/** A run with what the screens derive from it. */
export interface ShownRun {
  run: Run;
  choice: PolicyChoice;
  timeline: Timeline;
  model: ModelInfo | undefined;
  end: EventOf<"run-ended"> | undefined;
}

/** A live run keeps its settings object as it grows, so its timeline only has to catch up. */
const derived = new WeakMap<RunSettings, Pick<ShownRun, "choice" | "timeline">>();

export function show(run: Run): ShownRun {
  const { settings, events } = run;
  const choice =
    derived.get(settings)?.choice ?? parsePolicy({ ...settings.policy, extends: settings.preset });
  const timeline = (derived.get(settings)?.timeline ?? new Timeline(choice.policy)).catchUp(events);
  derived.set(settings, { choice, timeline });
  const model = events.findLast((event) => event.type === "leg-started")?.model;
  return { run, choice, timeline, model, end: endOf(events) };
}

export function downloadRun(run: Run): void {
  download(`loopscope-${run.settings.scenario}-${run.id}.json`, toLoopscopeJson({ runs: [run] }));
}

/** An entry by its index, or the terminal record. */
export type Selection = number | "record";
