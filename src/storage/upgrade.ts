/** Brings what releases 0.1.0 and 0.2.0 stored into version 2 of the database. It runs once. */
import { Dexie } from "dexie";
import type { RunEvent } from "../run/events.ts";
import { upgradeHeader } from "../run/run.ts";
import { fingerprintOf } from "../run/same-run.ts";
import { taskOf } from "../run/title.ts";
import type { RunRow } from "./run-row.ts";

/** The databases of 0.2.0, and where each of their tables goes. Its cache is only deleted, which makes room. */
const SIDE_DATABASES: Record<string, Record<string, string>> = {
  "loopscope-observations": {},
  "loopscope-watch": { cursors: "feedCursors", seen: "feedRuns" },
  "loopscope-spans": { traces: "spans" },
};

/**
 * Tabs and workers may all open the database at once, so each step can be done twice. A step that fails, as on a full
 * disk, is tried again at the next opening.
 */
export async function finishUpgrade(db: Dexie): Promise<void> {
  const steps = await Promise.allSettled([moveSideDatabases(db), upgradeRows(db)]);
  if (steps.every(({ status }) => status === "fulfilled")) await db.table("upgrades").delete(1);
}

async function moveSideDatabases(db: Dexie): Promise<void> {
  for (const [name, tables] of Object.entries(SIDE_DATABASES)) {
    const moved = await tablesOf(name, tables);
    await db.transaction("rw", db.tables, async (transaction) => {
      for (const { into, keys, rows, hasOwnKeys } of moved) {
        const table = transaction.table(into);
        const present = await table.bulkGet(keys);
        const isMissing = (_: unknown, place: number) => present[place] === undefined;
        await table.bulkPut(
          rows.filter(isMissing),
          (hasOwnKeys ? undefined : keys.filter(isMissing)) as string[],
        );
      }
    });
    // A tab of the old release may hold it open, and nothing needs to wait for that.
    void Dexie.delete(name);
  }
}

export function upgradeRows(db: Dexie): Promise<void> {
  return db.transaction("rw", db.tables, async (transaction) => {
    async function upgraded(row: RunRow): Promise<RunRow> {
      const chunks = transaction.table<{ events: RunEvent[] }>("chunks").where("[runId+from]");
      const own = await chunks.between([row.id, 0], [row.id, Infinity]).toArray();
      return upgradeRow(
        row,
        own.flatMap(({ events }) => events),
      );
    }
    const [runs, trash] = [transaction.table<RunRow>("runs"), transaction.table<{ row: RunRow }>("trash")];
    for (const row of await runs.filter(isFromFirstRelease).toArray()) await runs.put(await upgraded(row));
    for (const deleted of await trash.filter(({ row }) => isFromFirstRelease(row)).toArray())
      await trash.put({ ...deleted, row: await upgraded(deleted.row) });
  });
}

async function tablesOf(name: string, tables: Record<string, string>) {
  const side = new Dexie(name);
  try {
    await side.open();
    const read = Object.entries(tables).map(async ([from, into]) => {
      const table = side.table<unknown, string>(from);
      const keys = await table.toCollection().primaryKeys();
      return { into, keys, rows: await table.toArray(), hasOwnKeys: Boolean(table.schema.primKey.keyPath) };
    });
    return await Promise.all(read);
  } catch (error) {
    // It was never made, or another tab has just moved it.
    if (error instanceof Dexie.NoSuchDatabaseError || error instanceof Dexie.DatabaseClosedError) return [];
    throw error;
  } finally {
    side.close();
  }
}

/** 0.2.0 filled in some of these fields, but never all. */
function isFromFirstRelease({ origin, task, imported }: Partial<RunRow>): boolean {
  return !origin || task === undefined || (imported !== undefined && !imported.fingerprint);
}

/** A row whose events are damaged stays as it is, to be listed as damaged. */
function upgradeRow(row: RunRow, events: RunEvent[]): RunRow {
  try {
    const { imported, ...rest } = upgradeHeader(row, Boolean(row.outcome));
    const fingerprint =
      imported && !imported.fingerprint && fingerprintOf({ ...rest, events }, imported.digest);
    return {
      ...rest,
      task: taskOf(events),
      ...(imported && {
        imported: fingerprint ? { ...imported, fingerprint, mayBeMisread: true } : imported,
      }),
    };
  } catch {
    return row;
  }
}
