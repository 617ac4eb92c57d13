import { Recording } from "../../analysis/recording.ts";
import { choiceOf } from "../../engine/policy-file.ts";
import { cachedRuns, isCurrent } from "../../storage/cache.ts";
import { stampOf } from "../../storage/run-row.ts";
import { followRun, refOf, type FollowedRun } from "../../storage/runs.ts";
import { readyToShow } from "./shown-run.ts";

/** A shorter run is observed in about the time that reading its record takes. */
const LONG_RUN_EVENTS = 2000;

/** Reads a stored run, or what it has gained since `before`, and makes it ready to show. */
export async function openRun(id: string, before: FollowedRun | undefined): Promise<FollowedRun> {
  const [derived] = before ? [] : await cachedRuns.read([id]);
  const followed = await followRun(id, before);
  const { run, row } = followed;
  // A run that has ended need not be observed again, which for a long one is most of the wait.
  const isKnown = derived && row.status === "ended" && isCurrent(derived, stampOf(row), choiceOf(run).policy);
  await readyToShow(run, isKnown ? Recording.fromStored(derived.recording) : undefined);
  // Asking for its brief puts its record in the cache for the next time. Nothing is lost if that fails.
  if (!before && !derived && row.status === "ended" && run.events.length >= LONG_RUN_EVENTS)
    void import("../loops/loops-worker.ts")
      .then(({ loopsWorker }) => loopsWorker.ask().brief([refOf(row)]))
      .catch(() => undefined);
  return followed;
}
