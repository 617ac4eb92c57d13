import { useState } from "react";
import type { Selection, ShownRun } from "./shown-run.ts";

/** What the user chose in this run, or else the entry that says most about how it stands. */
export function useSelection(shown: ShownRun | undefined) {
  const [chosen, setChosen] = useState<{ runId: string | undefined; selection: Selection | undefined }>();
  const select = (selection: Selection | undefined, within = shown) =>
    setChosen({ runId: within?.run.id, selection });
  const own = chosen?.runId === shown?.run.id ? chosen?.selection : undefined;
  return [own ?? (shown && mostTelling(shown)), select] as const;
}

function mostTelling({ timeline: { entries }, end }: ShownRun): number | undefined {
  const stop = end && entries.findLast(({ type }) => type === "stop");
  return (stop ?? entries.at(-1))?.index;
}
