import { plural } from "../../run/words.ts";
import type { RunRow } from "../../storage/run-row.ts";
import { editRuns, type RunEdit } from "../../storage/runs.ts";
import { deleteUndoably } from "../../storage/trash.ts";
import { offerUndo } from "../kit/undo.ts";

export async function deleteWithUndo(wanted: string[]): Promise<void> {
  const { ids, restore, purge } = await deleteUndoably(wanted);
  if (ids.length === 0) await purge();
  else offerUndo({ text: `${plural(ids.length, "run")} deleted.`, undo: restore, free: purge });
}

const DONE = { title: "renamed", label: "relabelled", collection: "moved" };

/** Undo is offered where the edit overwrites something. */
export async function editWithUndo<Key extends keyof RunEdit>(
  rows: RunRow[],
  key: Key,
  value: RunEdit[Key],
): Promise<void> {
  await editRuns(rows.map(({ id }) => [id, { [key]: value }]));
  if (rows.every((row) => row[key] === undefined || row[key] === value)) return;
  offerUndo({
    text: `${plural(rows.length, "run")} ${DONE[key]}.`,
    undo: () => editRuns(rows.map((row) => [row.id, { [key]: row[key] }])),
  });
}

/** Gives how many runs were labelled, and how many of those had another label of the user's. */
export async function labelWithUndo(rows: RunRow[], labelOf: (row: RunRow) => boolean | undefined) {
  const found = rows.map((row) => ({ row, label: labelOf(row) })).filter(({ label }) => label !== undefined);
  const changed = found.filter(({ row, label }) => row.label !== label);
  const replaced = changed.filter(({ row }) => row.label !== undefined).length;
  await editRuns(changed.map(({ row, label }) => [row.id, { label }]));
  if (changed.length > 0) {
    offerUndo({
      text: `${plural(changed.length, "run")} labelled${replaced > 0 ? `, replacing ${replaced} of your labels` : ""}.`,
      undo: () => editRuns(changed.map(({ row }) => [row.id, { label: row.label }])),
    });
  }
  return { labelled: found.length, replaced };
}
