import type { Ledger } from "../engine/supervisor/ledger.ts";
import { db } from "./database.ts";

function localDay(): string {
  const now = new Date();
  return [now.getFullYear(), now.getMonth() + 1, now.getDate()]
    .map((part) => String(part).padStart(2, "0"))
    .join("-");
}

export async function spentOn(day = localDay()): Promise<number> {
  return (await db.spending.get(day))?.usd ?? 0;
}

/** One transaction reads and writes, so two tabs cannot both take the last dollar. */
function add(day: string, usd: number, allows: (todayUsd: number) => boolean) {
  return db.transaction("rw", db.spending, async () => {
    const todayUsd = await spentOn(day);
    const granted = allows(todayUsd);
    // Rounding keeps floating-point error from leaving a tiny balance after a claim is refunded in full.
    if (granted) await db.spending.put({ day, usd: Math.max(0, Number((todayUsd + usd).toFixed(12))) });
    return { todayUsd, granted };
  });
}

/** A claim that is never settled, because its tab died or the write failed, stays counted in full. */
export const storedLedger: Ledger = {
  async claim(usd, allows) {
    const day = localDay();
    const { todayUsd, granted } = await add(day, usd, allows);
    async function settle(actualUsd: number) {
      await add(day, actualUsd - usd, () => granted).catch(() => undefined);
    }
    return { todayUsd, granted, settle };
  },
};
