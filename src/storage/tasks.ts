import { isTitledById, taskOf } from "../run/title.ts";
import { db } from "./database.ts";
import { readEvents } from "./run-events.ts";
import type { RunRow } from "./run-row.ts";

/** Each write makes every open list reload, so updates are batched. */
const RUNS_IN_A_WRITE = 500;

let filling: Promise<void> | undefined;

/**
 * Fills in `task`, which lists show as the title, on rows from version 0.1.0. If it fails, they show their ids until
 * the next try.
 */
export function fillInTasks(rows: readonly RunRow[]): Promise<void> {
  filling ??= fill(rows.filter((row) => row.task === undefined && isTitledById(row)))
    .catch(() => undefined)
    .finally(() => (filling = undefined));
  return filling;
}

async function fill(rows: RunRow[]): Promise<void> {
  while (rows.length > 0) {
    const updates = [];
    for (const { id } of rows.splice(0, RUNS_IN_A_WRITE)) {
      // A run with damaged events has no task, and holds up no other.
      const task = await readEvents(id)
        .then(taskOf)
        .catch(() => "");
      updates.push({ key: id, changes: { task } });
    }
    await db.runs.bulkUpdate(updates);
  }
}
