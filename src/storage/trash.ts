/** A deleted run leaves the list at once, and its events wait for as long as the deletion can be undone. */
import { nanoid } from "nanoid";
import { forgetCached } from "./cache.ts";
import { chunksOf, db } from "./database.ts";
import { holdLock, locks } from "./run-locks.ts";

/** Gives the ids of those that were still there. */
export function deleteRuns(ids: string[], undoId?: string): Promise<string[]> {
  return db.transaction("rw", db.runs, db.trash, async () => {
    const rows = (await db.runs.bulkGet(ids)).filter((row) => row !== undefined);
    await db.trash.bulkPut(rows.map((row) => ({ id: row.id, deletedAtMs: Date.now(), undoId, row })));
    await db.runs.bulkDelete(ids);
    return rows.map(({ id }) => id);
  });
}

export function restoreRuns(ids: string[]): Promise<void> {
  return db.transaction("rw", db.runs, db.trash, async () => {
    const kept = (await db.trash.bulkGet(ids)).filter((one) => one !== undefined);
    if (kept.length === 0) throw new Error("It is too late to undo this: the runs are gone.");
    const gone = await absentOf(ids);
    await db.runs.bulkPut(kept.flatMap(({ row }) => (gone.has(row.id) ? [row] : [])));
    await db.trash.bulkDelete(ids);
  });
}

export async function purgeRuns(ids: string[]): Promise<void> {
  await db.transaction("rw", db.runs, db.chunks, db.spans, db.trash, async () => {
    const gone = [...(await absentOf(ids))];
    await Promise.all(gone.map((id) => chunksOf(id).delete()));
    await db.spans.bulkDelete(gone);
    await db.trash.bulkDelete(ids);
  });
  if (ids.length > 0) await forgetCached(ids);
}

const UNDO_LOCK = "loopscope-undo-";
/** Plain HTTP has no locks. There, another tab is taken to offer Undo for this long. */
const UNDO_MS = 3_600_000;

/** Deletes the runs, and holds a lock until they are restored or purged. The browser frees it if the tab closes first. */
export async function deleteUndoably(wanted: string[]) {
  const undoId = nanoid();
  const release = holdLock(UNDO_LOCK + undoId);
  const ids = await deleteRuns(wanted, undoId);
  return { ids, restore: () => restoreRuns(ids).then(release), purge: () => purgeRuns(ids).then(release) };
}

/** Finishes the deletions that no open tab can undo. */
export async function purgeAbandoned(): Promise<void> {
  const deleted = await db.trash.toArray();
  const { held } = (await locks()?.query()) ?? {};
  const isAbandoned = ({ undoId, deletedAtMs }: (typeof deleted)[number]) =>
    held && undoId
      ? !held.some(({ name }) => name === UNDO_LOCK + undoId)
      : deletedAtMs < Date.now() - UNDO_MS;
  await purgeRuns(deleted.filter(isAbandoned).map(({ id }) => id));
}

/** A deleted run may have been imported again since, under the same id. */
async function absentOf(ids: string[]): Promise<Set<string>> {
  const rows = await db.runs.bulkGet(ids);
  return new Set(ids.filter((_, place) => !rows[place]));
}
