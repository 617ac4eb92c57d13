import { useQuery } from "@tanstack/react-query";
import { Dexie } from "dexie";
import { create } from "zustand";
import { persist } from "zustand/middleware";
import { DEFAULTS } from "../../guards/presets.ts";
import { spentOn } from "../../storage/spending.ts";
import { followOtherTabs } from "../kit/follow-other-tabs.ts";
import { queryClient } from "../queries.ts";

/** The daily budget belongs to the device. No preset, link, file or reopened run can lift it. */
export const useDailyBudget = create(persist(() => DEFAULTS.daily, { name: "loopscope-daily", version: 1 }));
followOtherTabs(useDailyBudget.persist);

// Dexie tells every tab of every write.
Dexie.on("storagemutated", (parts) => {
  if (Object.keys(parts).some((part) => part.includes("/spending/")))
    void queryClient.invalidateQueries({ queryKey: ["today"] });
});

/** Today's real spending with what calls in flight have reserved; `null` where it cannot be read. */
export function useSpentToday(): number | null {
  // The interval is for midnight.
  return useQuery({ queryKey: ["today"], queryFn: () => spentOn(), refetchInterval: 60_000 }).data ?? null;
}
