import { create } from "zustand";
import { persist } from "zustand/middleware";
import { FIRST_GUARD } from "../../course/first-guard.ts";
import { followOtherTabs } from "../kit/follow-other-tabs.ts";

/** The learner's guard, kept at each keystroke. Whether a run uses it is part of the Playground's draft. */
export const useOwnGuard = create(
  persist(() => ({ code: FIRST_GUARD }), { name: "loopscope-own-guard", version: 1 }),
);
followOtherTabs(useOwnGuard.persist);
