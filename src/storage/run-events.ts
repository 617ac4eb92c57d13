/** A stored run's events, written and read by cursor. A cursor is a count of events from the start of the run. */
import { stringify } from "safe-stable-stringify";
import type { RunEvent } from "../run/events.ts";
import { endOf, type RunHeader } from "../run/run.ts";
import { chunksOf, db } from "./database.ts";
import { addToRow, emptyRow } from "./run-row.ts";

/** The events from `cursor` on. */
export async function readEvents(id: string, cursor = 0): Promise<RunEvent[]> {
  const chunks = await chunksOf(id, cursor).toArray();
  const events = chunks.flatMap((chunk) => chunk.events);
  if (chunks[0]?.from === cursor) return events;
  const straddling = await chunksOf(id, 0, cursor).last();
  return [...(straddling?.events.slice(cursor - straddling.from) ?? []), ...events];
}

/** Puts these events in the place of all from `cursor` on. Call it in the transaction that writes the run's row. */
export async function replaceEvents(id: string, cursor: number, events: RunEvent[]): Promise<void> {
  await chunksOf(id, cursor).delete();
  const last = await chunksOf(id).last();
  if (last && last.from + last.events.length > cursor)
    await db.chunks.put({ ...last, events: last.events.slice(0, cursor - last.from) });
  if (events.length > 0) await db.chunks.put({ runId: id, from: cursor, events });
}

/**
 * Stores the events that begin at `cursor`, and gives the next cursor. Those that are already stored are skipped,
 * so a retry or a second tab may send them again. The header only starts the run, or ends it by its status:
 * the stored one may hold the user's edits.
 */
export function appendEvents(
  header: RunHeader,
  cursor: number,
  events: readonly RunEvent[],
): Promise<number> {
  const { id } = header;
  return db.transaction("rw", db.runs, db.chunks, async () => {
    const stored = await db.runs.get(id);
    const last = stored && (await chunksOf(id).last());
    const length = last ? last.from + last.events.length : 0;
    if (cursor > length)
      throw new Error(
        `Run ${id} has ${length} events stored, so events from ${cursor} on would leave a gap.`,
      );
    // A deleted run's events wait in case the deletion is undone.
    if (!stored) await chunksOf(id).delete();

    const resent = events.slice(0, length - cursor);
    if (
      resent.length > 0 &&
      stringify((await readEvents(id, cursor)).slice(0, resent.length)) !== stringify(resent)
    )
      throw new Error(`Run ${id} has other events stored from ${cursor} on, and they were kept.`);
    if (cursor + events.length < length) return length;

    const fresh = events.slice(resent.length);
    if (fresh.length > 0) await db.chunks.put({ runId: id, from: length, events: fresh });
    const row = fresh.reduce(addToRow, stored ?? emptyRow(header));
    if (fresh.length > 0) row.status = endOf(fresh) ? "ended" : "open";
    if (header.status === "ended") row.status = "ended";
    row.cursor = length + fresh.length;
    await db.runs.put(row);
    return row.cursor;
  });
}
