/** Applies the user's own prices to the list of runs. */
import { atOwnPrices, type OwnPrices } from "../run/prices/own-prices.ts";
import { isOutsideRun } from "../run/run.ts";
import { knownTotalsOf } from "../run/totals.ts";
import { cachedCosts } from "./cache.ts";
import { db } from "./database.ts";
import { readEvents } from "./run-events.ts";
import { stampOf, type RunRow } from "./run-row.ts";

export async function loadOwnPrices(): Promise<OwnPrices> {
  return new Map((await db.prices.toArray()).map(({ model, ...rates }) => [model, rates]));
}

/** Marks a row whose cost these prices may change, so that what was derived at other prices is not used. */
export function markPriced(row: RunRow, prices: OwnPrices): RunRow {
  const isOpen = row.totals.costUsd === null || row.source?.hasEstimatedCost || row.source?.totals;
  return prices.size > 0 && isOutsideRun(row) && isOpen
    ? { ...row, pricedAt: JSON.stringify([...prices]) }
    : row;
}

export async function priceRows(stored: RunRow[], prices: OwnPrices): Promise<RunRow[]> {
  if (prices.size === 0) return stored;
  const rows = stored.map((row) => markPriced(row, prices));
  const marked = rows.filter(({ pricedAt }) => pricedAt);
  const cached = await cachedCosts.read(marked.map(({ id }) => id));
  const fresh: Parameters<typeof cachedCosts.write>[0] = [];
  for (const [place, row] of marked.entries()) {
    const stamp = stampOf(row);
    let entry = cached[place];
    if (entry?.stamp !== stamp) fresh.push([row.id, (entry = { stamp, costUsd: await costOf(row, prices) })]);
    if (entry.costUsd === undefined) continue;
    row.totals = { ...row.totals, costUsd: entry.costUsd };
    row.source &&= { ...row.source, hasEstimatedCost: true };
  }
  await cachedCosts.write(fresh);
  return rows;
}

async function costOf(row: RunRow, prices: OwnPrices): Promise<number | null | undefined> {
  const run = { ...row, events: await readEvents(row.id) };
  const priced = await atOwnPrices(run, prices);
  return priced === run ? undefined : knownTotalsOf(priced).costUsd;
}
