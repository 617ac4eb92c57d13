import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex, utf8ToBytes } from "@noble/hashes/utils.js";
import { stringify } from "safe-stable-stringify";
import { repeatsOf } from "../analysis/spending.ts";
import { testabilityOf } from "../analysis/testability.ts";
import { Timeline } from "../analysis/timeline.ts";
import { PRESETS } from "../guards/presets.ts";
import type { RunEvent } from "../trace/events.ts";
import type { Run } from "../trace/run.ts";
import { knownTotalsOf } from "../trace/totals.ts";
import { chunksOf, db } from "./database.ts";
import { addToRow, emptyRow, type RunRow } from "./run-row.ts";

export type Fate = "added" | "replaced" | "known";

export interface Prepared {
  row: RunRow & Required<Pick<RunRow, "imported">>;
  events: readonly RunEvent[];
}

/** The costly part, which cannot happen inside a transaction's lifetime without holding up other tabs. */
export function prepareImport(run: Run, collection: string): Prepared {
  const { events, source, ...header } = run;
  const timeline = new Timeline(PRESETS.balanced).catchUp(events);
  // Keys are sorted, since a backup may write them in another order.
  const digest = bytesToHex(
    sha256(utf8ToBytes(stringify([source?.id.replace(source.file, "") ?? run.id, events]))),
  );
  const imported = {
    digest,
    lineage: source ? `${source.format} ${source.id}` : run.id,
    tested: testabilityOf(timeline.recording, PRESETS.balanced).tested,
  };
  // Files reuse their own ids, such as a task's number, so a stored run gets one from its content.
  const row = events.reduce(
    addToRow,
    emptyRow({ collection, ...header, source, id: source ? digest.slice(0, 16) : run.id }),
  );
  const { inputTokens, outputTokens, costUsd } = knownTotalsOf(run);
  const totals = { ...row.totals, inputTokens: inputTokens ?? 0, outputTokens: outputTokens ?? 0, costUsd };
  return { row: { ...row, totals, repeats: repeatsOf(timeline), imported }, events };
}

/** A run that is already stored adds nothing, and one that has grown takes the place of its earlier self. */
export function storeImports(batch: Prepared[]): Promise<Fate[]> {
  return db.transaction("rw", db.runs, db.chunks, async () => {
    const fates: Fate[] = [];
    for (const prepared of batch) fates.push(await store(prepared));
    return fates;
  });
}

async function store({ row, events }: Prepared): Promise<Fate> {
  if ((await db.runs.where("imported.digest").equals(row.imported.digest).count()) > 0) return "known";

  // A run that Loopscope made may still be here under its own id, from before it was exported.
  const kin = row.source
    ? await db.runs.where("imported.lineage").equals(row.imported.lineage).toArray()
    : await db.runs.where("id").equals(row.id).toArray();
  for (const earlier of kin) {
    const stored = storyOf((await chunksOf(earlier.id).toArray()).flatMap((chunk) => chunk.events));
    const story = storyOf(events);
    if (isWithin(story, stored) && story.length < stored.length) return "known";
    if (!isWithin(stored, story)) continue;
    if (!row.source && story.length === stored.length) return "known";
    await write({ ...row, id: earlier.id, title: earlier.title, label: earlier.label ?? row.label }, events);
    return "replaced";
  }
  await write(
    row.source || kin.length === 0 ? row : { ...row, id: row.imported.digest.slice(0, 16) },
    events,
  );
  return "added";
}

async function write(row: RunRow, events: readonly RunEvent[]): Promise<void> {
  await chunksOf(row.id).delete();
  await db.chunks.put({ runId: row.id, from: 0, events: [...events] });
  await db.runs.put(row);
}

/** What was said and done. A log that is still being written may lack a last result, and has unfinished counts. */
function storyOf(events: readonly RunEvent[]): string[] {
  return events.flatMap((event) => {
    if (event.type === "tool-requested") return [`${event.tool} ${stringify(event.args)}`];
    return "text" in event && event.text ? [event.text] : [];
  });
}

/** Whether all of `part` comes in `whole`, in the same order. */
function isWithin(part: string[], whole: string[]): boolean {
  return whole.reduce((found, line) => found + Number(line === part[found]), 0) === part.length;
}
