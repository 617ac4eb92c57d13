import { useQuery } from "@tanstack/react-query";
import { create } from "zustand";
import { persist } from "zustand/middleware";
import { DEFAULTS } from "../../engine/policy.ts";
import { followOtherTabs } from "../kit/follow-other-tabs.ts";
import { useIsStorageDue } from "../storage-due.ts";

/** The daily budget belongs to the device. No preset, link, file or reopened run can lift it. */
export const useDailyBudget = create(persist(() => DEFAULTS.daily, { name: "loopscope-daily", version: 1 }));
followOtherTabs(useDailyBudget.persist);

/** Today's real spending with what calls in flight have reserved; `null` where it cannot be read. */
export function useSpentToday(): number | null {
  // Refetching each minute resets the figure at midnight.
  return (
    useQuery({
      queryKey: ["today"],
      queryFn: async () => (await import("../../storage/spending.ts")).spentOn(),
      enabled: useIsStorageDue(),
      refetchInterval: 60_000,
    }).data ?? null
  );
}
