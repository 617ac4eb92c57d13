import { create } from "zustand";
import { persist } from "zustand/middleware";
import { followOtherTabs } from "../kit/follow-other-tabs.ts";

export const THEMES = { system: "As the device", light: "Light", dark: "Dark" };

export const useTheme = create(
  persist<{ theme: keyof typeof THEMES }>(() => ({ theme: "system" }), {
    name: "loopscope-theme",
    version: 1,
  }),
);
followOtherTabs(useTheme.persist);
