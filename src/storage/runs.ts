import { Dexie } from "dexie";
import { stringify } from "safe-stable-stringify";
import { closingEvents } from "../agent/interrupted.ts";
import { runEvent, type RunEvent } from "../run/events.ts";
import { atOwnPrices, type OwnPrices } from "../run/prices/own-prices.ts";
import { endOf, isRunning, runHeader, type Run } from "../run/run.ts";
import { titleOf } from "../run/title.ts";
import { db } from "./database.ts";
import { loadOwnPrices, markPriced, priceRows } from "./priced-rows.ts";
import { readEvents } from "./run-events.ts";
import { lockedRunIds } from "./run-locks.ts";
import { damagedRow, editionOf, isWhole, stampOf, type RunRow } from "./run-row.ts";

const PAGE_ROWS = 2000;

/** Newest first, without their events. */
export async function listRuns(): Promise<RunRow[]> {
  const running = await lockedRunIds();
  // Rows are read in pages, so the browser fetches one page while this thread validates the last, and the screen
  // stays responsive.
  const pages = await db.transaction("r", db.runs, async () => {
    const starts = (await db.runs.toCollection().primaryKeys()).filter((_, place) => place % PAGE_ROWS === 0);
    return Promise.all(
      starts.map(async (start) => {
        const page = await db.runs.where("id").aboveOrEqual(start).limit(PAGE_ROWS).toArray();
        return page.map((row) => listed(row, running));
      }),
    );
  });
  const rows = await priceRows(pages.flat(), await loadOwnPrices());
  void mendOnce(rows.filter(({ state }) => state === "damaged")).catch(() => undefined);
  return rows.toSorted((a, b) => b.storedAtMs - a.storedAtMs);
}

const triedToMend = new Set<string>();

/** A tab of 0.1.0 that stayed open during the upgrade may have stored rows since. They only look damaged. */
async function mendOnce(damaged: RunRow[]): Promise<void> {
  if (damaged.every(({ id }) => triedToMend.has(id))) return;
  for (const { id } of damaged) triedToMend.add(id);
  const { upgradeRows } = await import("./upgrade.ts");
  await Dexie.ignoreTransaction(() => upgradeRows(db));
}

function listed(row: RunRow, running: ReadonlySet<string>): RunRow {
  if (!isWhole(row)) return damagedRow(row.id);
  if (!isRunning(row)) return row;
  return running.has(row.id)
    ? { ...row, state: "running" }
    : {
        ...row,
        totals: row.totalsIfCutOff ?? row.totals,
        status: "ended",
        outcome: { reason: "cancelled", guard: null, success: null },
      };
}

/** A run as it was last read, with what is needed to read on from there. */
export interface FollowedRun {
  run: Run;
  /** The stored events. The list grows in place, so what is derived from it only has to catch up. */
  events: RunEvent[];
  row: RunRow;
}

export async function loadRun(id: string): Promise<Run> {
  return (await followRun(id)).run;
}

/** Reads and validates only the events that `before` lacks. A run whose tab closed reads as cancelled. */
export async function followRun(id: string, before?: FollowedRun): Promise<FollowedRun> {
  const running = await lockedRunIds();
  const prices = await loadOwnPrices();
  const { row, events } = await db.transaction("r", db.runs, db.chunks, () => readOn(id, prices, before));
  const { data: header, error } = runHeader.safeParse(row);
  if (!header) throw new Error(`This stored run is damaged, at ${error.issues[0]?.path.join(".")}.`);

  const isInterrupted = header.origin === "playground" && !endOf(events) && !running.has(id);
  if (
    before?.row === row &&
    (header.origin !== "playground" || isInterrupted === (before.run.events !== events))
  )
    return before;
  const run: Run = isInterrupted
    ? { ...header, status: "ended", events: [...events, ...closingEvents({ ...header, events })] }
    : await atOwnPrices({ ...header, events }, prices);
  return { run, events, row };
}

async function readOn(
  id: string,
  prices: OwnPrices,
  before: FollowedRun | undefined,
): Promise<Omit<FollowedRun, "run">> {
  const stored = await db.runs.get(id);
  if (!stored)
    throw new Error("This run is not stored in this browser. Runs stay on the device that made them.");
  const row = isWhole(stored) ? markPriced(stored, prices) : stored;
  if (before && stringify(row) === stringify(before.row)) return before;

  const events = before && editionOf(before.row) === editionOf(row) ? before.events : [];
  const cursor = events.length;
  for (const [place, event] of (await readEvents(id, cursor)).entries()) {
    // The event is checked and kept as it is. Zod's copy would drop an argument named "__proto__".
    if (!runEvent.safeParse(event).success)
      throw new Error(`This stored run is damaged, at events.${cursor + place}.`);
    events[cursor + place] = event;
  }
  return { row, events };
}

export function successOfRow({ label, source, outcome }: RunRow): boolean | null {
  return label ?? (source ? source.success : (outcome?.success ?? null));
}

/** What a user can change of a stored run. `undefined` takes a label or a collection away. */
export type RunEdit = Partial<Pick<RunRow, "title" | "label" | "collection">>;

export async function editRuns(edits: readonly (readonly [id: string, changes: RunEdit])[]): Promise<void> {
  await db.runs.bulkUpdate(edits.map(([key, changes]) => ({ key, changes })));
}

export async function relativesOf(id: string) {
  const row = await db.runs.get(id);
  return {
    row,
    parent: row?.parentRunId ? await db.runs.get(row.parentRunId) : undefined,
    children: await db.runs.where("parentRunId").equals(id).sortBy("storedAtMs"),
  };
}

/** What `observeRuns` and `surveyRuns` need of a listed run. It is small, so that thousands can be sent to a worker. */
export interface RunRef {
  id: string;
  stamp: string;
  title: string;
  success: boolean | null;
}

export function refOf(row: RunRow): RunRef {
  return { id: row.id, stamp: stampOf(row), title: titleOf(row), success: successOfRow(row) };
}
