import { useQuery } from "@tanstack/react-query";
import { create } from "zustand";
import { persist } from "zustand/middleware";
import { DEFAULTS } from "../../guards/presets.ts";
import { hasDatabase } from "../../storage/presence.ts";
import { followOtherTabs } from "../kit/follow-other-tabs.ts";

/** The daily budget belongs to the device. No preset, link, file or reopened run can lift it. */
export const useDailyBudget = create(persist(() => DEFAULTS.daily, { name: "loopscope-daily", version: 1 }));
followOtherTabs(useDailyBudget.persist);

async function readSpentToday(): Promise<number> {
  return (await hasDatabase()) ? (await import("./follow-spending.ts")).spentOn() : 0;
}

/** Today's real spending with what calls in flight have reserved; `null` where it cannot be read. */
export function useSpentToday(): number | null {
  // The interval is for midnight.
  return useQuery({ queryKey: ["today"], queryFn: readSpentToday, refetchInterval: 60_000 }).data ?? null;
}
