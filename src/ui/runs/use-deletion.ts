import { useEffect } from "react";
import { create } from "zustand";
import { deleteRuns, purgeOldRuns, purgeRuns, restoreRuns } from "../../storage/trash.ts";

/** The ids of each deletion that this tab can still undo, oldest first. It outlives the screen. */
const useDeletions = create<{ deletions: string[][] }>(() => ({ deletions: [] }));

export function useDeletion() {
  const { deletions } = useDeletions();
  useEffect(() => void purgeOldRuns().catch(() => undefined), []);
  return {
    count: deletions.flat().length,
    async remove(ids: string[]) {
      await deleteRuns(ids);
      useDeletions.setState((now) => ({ deletions: [...now.deletions, ids] }));
    },
    undo: () => {
      useDeletions.setState({ deletions: deletions.slice(0, -1) });
      return restoreRuns(deletions.at(-1) ?? []);
    },
    finish: async () => {
      await purgeRuns(deletions.flat());
      useDeletions.setState({ deletions: [] });
    },
  };
}
