import { create } from "zustand";
import { createJSONStorage, persist } from "zustand/middleware";
import { PRESET_LABELS } from "../../engine/names.ts";
import type { GuardKey } from "../../engine/policy.ts";

interface DesignForm {
  varied: GuardKey | "policy";
  /** The names of the policies to try. */
  picked: string[];
  values: string;
  repeats: number;
}

/** Kept for the life of the tab, so that it is still there after Back or a reload. */
export const useDesignForm = create<DesignForm>()(
  persist(
    (): DesignForm => ({
      varied: "policy",
      picked: [PRESET_LABELS.unguarded, PRESET_LABELS.classic, PRESET_LABELS.balanced],
      values: "",
      repeats: 3,
    }),
    { name: "loopscope-experiment", version: 1, storage: createJSONStorage(() => sessionStorage) },
  ),
);

export function changeForm(change: Partial<DesignForm>): void {
  useDesignForm.setState(change);
}
