import { Timeline } from "../../analysis/timeline.ts";
import { toLoopscopeJson } from "../../formats/export/loopscope.ts";
import { parsePolicy } from "../../guards/policy-file.ts";
import { choosePreset, type PolicyChoice } from "../../guards/presets.ts";
import type { EventOf } from "../../trace/events.ts";
import { endOf, type Run } from "../../trace/run.ts";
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

/** A live run keeps its list of events as that grows, so its timeline only has to catch up. */
const derived = new WeakMap<Run["events"], Pick<ShownRun, "choice" | "timeline">>();

export function show(run: Run): ShownRun {
  const { settings, events } = run;
  const known = derived.get(events);
  // No guard of Loopscope's watched an imported run.
  const choice =
    known?.choice ??
    (settings ? parsePolicy({ ...settings.policy, extends: settings.preset }) : choosePreset("unguarded"));
  const timeline = (known?.timeline ?? new Timeline(choice.policy, { showsTask: !settings })).catchUp(events);
  derived.set(events, { choice, timeline });
  const model = events.findLast((event) => event.type === "leg-started")?.model;
  return { run, choice, timeline, model, end: endOf(events) };
}

export function downloadRun(run: Run): void {
  download(
    `loopscope-${run.settings?.scenario ?? "imported"}-${run.id}.json`,
    toLoopscopeJson({ runs: [run] }),
  );
}

/** An entry by its index, or the terminal record. */
export type Selection = number | "record";
