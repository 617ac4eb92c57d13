import { useEffect, useState } from "react";
import { deleteRuns, purgeOldRuns, purgeRuns, restoreRuns } from "../../storage/trash.ts";

/** The last deletion can be undone until the next one, or until the screen is left. */
export function useDeletion() {
  const [deleted, setDeleted] = useState<string[]>([]);
  // What fails to be purged here, or is left by a tab that closes, is purged on a later visit.
  useEffect(() => void purgeOldRuns().catch(() => undefined), []);
  useEffect(() => () => void purgeRuns(deleted).catch(() => undefined), [deleted]);
  return {
    count: deleted.length,
    remove: (ids: string[]) => deleteRuns(ids).then(() => setDeleted(ids)),
    undo: () => restoreRuns(deleted).then(() => setDeleted([])),
    finish: () => setDeleted([]),
  };
}
