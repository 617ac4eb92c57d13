/** Today's real spending, shared by every run that can spend. */
export interface Ledger {
  /** Reads today's total and adds `usd` to it if `allows(total)` is true. This must be atomic. */
  claim(usd: number, allows: (todayUsd: number) => boolean): Claim | Promise<Claim>;
}

export interface Claim {
  /** The total before this claim. */
  todayUsd: number;
  granted: boolean;
  /** Replaces a granted claim with what the call really cost. */
  settle(usd: number): unknown;
}

export function memoryLedger(): Ledger {
  let totalUsd = 0;
  return {
    claim(usd, allows) {
      const todayUsd = totalUsd;
      const granted = allows(todayUsd);
      if (granted) totalUsd += usd;
      return { todayUsd, granted, settle: (actualUsd) => (totalUsd += actualUsd - usd) };
    },
  };
}
