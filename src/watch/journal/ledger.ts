import type { Ledger } from "../../engine/supervisor/ledger.ts";
import { digestOf } from "../../run/digest.ts";
import type { Journal } from "../ports.ts";

/** Today's spending, which outlasts a restart. A claim that is never settled, as after a kill, stays counted in full. */
export function journalLedger(journal: Journal, today = () => new Date().toDateString()): Ledger {
  let day = { key: "", totalUsd: 0 };
  return {
    claim(usd, allows) {
      const key = digestOf(`spending ${today()}`);
      if (key !== day.key)
        day = { key, totalUsd: journal.recall(key).reduce((sum: number, one) => sum + Number(one), 0) };
      const claimed = day;
      function add(moreUsd: number): void {
        claimed.totalUsd += moreUsd;
        if (moreUsd !== 0) journal.remember(key, moreUsd);
      }
      const todayUsd = Math.max(0, claimed.totalUsd);
      const granted = allows(todayUsd);
      if (granted) add(usd);
      return { todayUsd, granted, settle: (actualUsd) => granted && add(actualUsd - usd) };
    },
  };
}
