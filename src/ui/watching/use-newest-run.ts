import { useEffect } from "react";
import { toPolicyFile } from "../../engine/policy-file.ts";
import { useDraft } from "../playground/draft.ts";
import { navigate, watchPath } from "../routing.ts";
import { startMsOf, type WatchedRow } from "./watched-rows.ts";

/** A step reaches the page a moment after it was taken. */
const DELAY_MS = 1000;

/** Opens the newest run. It leaves a run only for one that began after its last step, so agents that work side by side do not take turns on screen. */
export function useNewestRun(rows: WatchedRow[] | undefined, runId: string | null, isOn: boolean): void {
  const newest = rows?.[0];
  const shown = rows?.find(({ id }) => id === runId);
  const isDue =
    newest && newest !== shown && (!shown || startMsOf(newest) > shown.watched.grewAtMs - DELAY_MS);
  const nextId = isOn && isDue ? newest.id : undefined;
  useEffect(() => {
    if (nextId)
      navigate(watchPath(nextId), { replace: true, state: toPolicyFile(useDraft.getState().choice) });
  }, [nextId]);
}
