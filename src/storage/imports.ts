import { nanoid } from "nanoid";
import { stringify } from "safe-stable-stringify";
import type { RunEvent } from "../run/events.ts";
import type { Run } from "../run/run.ts";
import {
  contentDigestOf,
  fingerprintOf,
  isSameRecord,
  isStartOf,
  lineageOf,
  outlineOf,
} from "../run/same-run.ts";
import { chunksOf, db } from "./database.ts";
import { readEvents } from "./run-events.ts";
import { rowOf, type RunRow } from "./run-row.ts";
import type { TakenKeys } from "./taken-keys.ts";

export type ImportOutcome = "added" | "replaced" | "labelled" | "known";

export interface Prepared {
  /** The id of a stored run that holds a part of this one. */
  replaces?: string;
  row: RunRow & Required<Pick<RunRow, "imported">>;
  run: Run;
}

/** The costly part of an import. It runs before the transaction, which would otherwise block other tabs meanwhile. */
export function prepareImport(run: Run, collection: string): Prepared {
  const { source } = run;
  const digest = contentDigestOf(run);
  const imported = { digest, fingerprint: fingerprintOf(run, digest), lineage: lineageOf(run) };
  // Files reuse their own ids, such as a task's number, so a stored run gets one from its content. A backup has it already.
  const id = source?.id === run.id && run.origin !== "watch" ? digest.slice(0, 16) : run.id;
  return { row: { ...rowOf({ collection, ...run, id }), imported }, run };
}

/**
 * Skips a run that is already stored, and replaces one whose log has grown. With `takenKeys`, runs that match no
 * stored run are written in bulk, which is far faster.
 */
export async function storeImports(batch: Prepared[], takenKeys?: TakenKeys): Promise<ImportOutcome[]> {
  const outcomes: ImportOutcome[] = [];
  await db.transaction("rw", db.runs, db.chunks, db.trash, async () => {
    if (takenKeys) await takenKeys.catchUp();
    const unrelated = new Set(batch.filter(({ row }) => takenKeys?.claim(row)));
    await Promise.all([
      db.chunks.bulkPut(
        [...unrelated].map(({ row, run }) => ({ runId: row.id, from: 0, events: [...run.events] })),
      ),
      db.runs.bulkAdd([...unrelated].map(({ row }) => row)),
    ]);
    for (const prepared of batch) outcomes.push(unrelated.has(prepared) ? "added" : await store(prepared));
  });
  return outcomes;
}

async function store({ row, run, replaces }: Prepared): Promise<ImportOutcome> {
  const { digest, fingerprint, lineage } = row.imported;
  for (const twin of await db.runs.where("imported.digest").equals(digest).toArray()) {
    // A backup names a run by the id that it is stored under.
    const isBackedUp =
      twin.id === run.id && twin.startedAt === run.startedAt && twin.source?.success === run.source?.success;
    if (twin.imported?.fingerprint === fingerprint || isBackedUp) return fillIn(twin, row);
  }

  const isOutside = row.origin !== "playground";
  // A run that Loopscope made or watched may still be here under its own id, from before it was exported.
  const candidates =
    isOutside && row.origin !== "watch"
      ? db.runs.where("imported.lineage").equals(lineage)
      : db.runs.where("id").equals(row.id);
  const misread: RunRow[] = [];
  for (const earlier of await candidates.toArray()) {
    if (earlier.id === replaces) return replace(earlier, { row, run });
    const stored = { ...earlier, events: await readEvents(earlier.id) };
    const [before, now] = [outlineOf(stored), outlineOf(run)];
    const hasGrown = isStartOf(before, now);
    // Where an outside run says the same as before, the later copy has its finished counts or its ending.
    const isLater = hasGrown && isOutside && !earlier.watched && run.events.length >= stored.events.length;
    if (!isLater && isStartOf(now, before)) return fillIn(earlier, row);
    if (hasGrown) return replace(earlier, { row, run });
    if (isOutside && earlier.imported?.mayBeMisread && isSameRecord(stored, run)) misread.push(earlier);
  }
  // Importing a misread log again replaces its run, and does not duplicate it.
  if (misread[0] && misread.length === 1) return replace(misread[0], { row, run });
  await write({ ...row, id: (await isTaken(row)) ? nanoid(16) : row.id }, run.events);
  return "added";
}

/** A deleted run keeps its id and its events for as long as the deletion can be undone. */
async function isTaken({ id, imported }: Prepared["row"]): Promise<boolean> {
  if (await db.runs.get(id)) return true;
  const deleted = (await db.trash.get(id))?.row.imported;
  return deleted !== undefined && deleted.fingerprint !== imported.fingerprint;
}

/** Replaces a run's events. Its id stays, so links still work, and so do its title, label and collection. */
async function replace(
  { id, title, label, collection, source }: RunRow,
  { row, run }: Prepared,
): Promise<ImportOutcome> {
  const judged = row.source && { ...row.source, success: row.source.success ?? source?.success ?? null };
  await write({ ...row, id, title, collection, label: label ?? row.label, source: judged }, run.events);
  return "replaced";
}

/** A second copy of a run may bring a label or a name that the stored one lacks. It never overrules one. */
async function fillIn(stored: RunRow, copy: RunRow): Promise<ImportOutcome> {
  const source = stored.source && {
    ...stored.source,
    success: stored.source.success ?? copy.source?.success ?? null,
  };
  const isNamed = stored.title !== stored.source?.id;
  const filled = {
    ...stored,
    source,
    label: stored.label ?? copy.label,
    title: (isNamed ? stored : copy).title,
  };
  if (stringify(filled) === stringify(stored)) return "known";
  await db.runs.put(filled);
  return "labelled";
}

async function write(row: RunRow, events: readonly RunEvent[]): Promise<void> {
  await chunksOf(row.id).delete();
  await db.chunks.put({ runId: row.id, from: 0, events: [...events] });
  await db.runs.put(row);
}
