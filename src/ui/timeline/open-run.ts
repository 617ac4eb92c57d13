import { choiceOf } from "../../engine/policy-file.ts";
import { isLong, keepRecording, readKept, recordingIn } from "../../storage/long-runs.ts";
import { followRun, type FollowedRun } from "../../storage/runs.ts";
import { readyToShow } from "./shown-run.ts";

/** Reads a stored run, or what it has gained since `before`, and makes it ready to show. */
export async function openRun(id: string, before: FollowedRun | undefined): Promise<FollowedRun> {
  const kept = before ? undefined : await readKept(id);
  const followed = await followRun(id, before, kept?.stamp);
  const { run, row, events } = followed;
  const { policy } = choiceOf(run);
  // The row does not describe the events that close an interrupted run.
  const isWorthKeeping = !before && isLong(row) && run.events === events;
  const recording = isWorthKeeping ? recordingIn(kept, row, policy) : undefined;
  const { timeline } = await readyToShow(run, recording);
  if (isWorthKeeping && !recording) void keepRecording(row, policy, timeline.recording);
  return followed;
}
