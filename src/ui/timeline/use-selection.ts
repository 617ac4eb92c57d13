import { useState } from "react";
import { isIdle } from "../../analysis/entries.ts";
import type { Selection, ShownRun } from "./shown-run.ts";

/** What the user chose in this run, or else the entry that says most about how it stands. */
export function useSelection(shown: ShownRun | undefined, whatIfCall: number | undefined) {
  const [chosen, setChosen] = useState<{ runId: string | undefined; selection: Selection | undefined }>();
  const select = (selection: Selection | undefined) => setChosen({ runId: shown?.run.id, selection });
  const own = chosen?.runId === shown?.run.id ? chosen?.selection : undefined;
  return [own ?? (shown && mostTelling(shown, whatIfCall)), select] as const;
}

function mostTelling(
  { run, timeline: { entries, calls }, end }: ShownRun,
  whatIfCall = 0,
): number | undefined {
  const wouldStopAt = calls[whatIfCall - 1];
  if (wouldStopAt) return wouldStopAt.index;
  const isLive = run.origin === "playground" || (run.origin === "watch" && (end || run.status === "open"));
  if (!isLive) return (calls.find(isIdle) ?? entries[0])?.index;
  // The outcome tells of the stop, so this is the last call that led to it.
  const stop = end && entries.findLast(({ type }) => type === "stop");
  return (calls[(end?.evidence.calls.at(-1) ?? 0) - 1] ?? stop ?? entries.at(-1))?.index;
}
