import { dailyAllows } from "../guards/decide/daily.ts";
import type { Policy } from "../guards/policy.ts";
import type { Charge } from "../trace/values.ts";
import { messageOf } from "../trace/words.ts";
import type { Claim, Fault, Ledger, Model } from "./ports.ts";

export function memoryLedger(): Ledger {
  let totalUsd = 0;
  return {
    async claim(usd, allows) {
      const todayUsd = totalUsd;
      const granted = allows(todayUsd);
      if (granted) totalUsd += usd;
      const settle = async (actualUsd: number) => void (totalUsd += granted ? actualUsd - usd : 0);
      return { todayUsd, granted, settle };
    },
  };
}

interface Spender {
  ledger: Ledger;
  leg: { model: Model };
  setup: { policy: Policy };
}

/** Claims a billed call's reservation from today's budget. A call that cannot be counted is not made. */
export async function claimToday(
  { ledger, leg, setup }: Spender,
  reserved: Charge,
  keptBack: Charge | null,
): Promise<Claim | Fault | undefined> {
  if (!leg.model.info.billed) return undefined;
  try {
    return await ledger.claim(reserved.costUsd ?? 0, (todayUsd) =>
      dailyAllows(setup.policy, todayUsd, reserved.costUsd, keptBack?.costUsd ?? null),
    );
  } catch (error) {
    const message = `Today's spending cannot be recorded, so no paid call is made. Allow this site to store data. ${messageOf(error)}`;
    return { type: "fault", message, passing: false, mayBeBilled: false };
  }
}
