/** What a learner is in the middle of. No run is stored: the same settings always give the same simulated runs. */
import { create } from "zustand";
import { persist } from "zustand/middleware";
import type { Setup } from "../../course/lesson.ts";
import type { JsonObject } from "../../run/json.ts";
import { followOtherTabs } from "../kit/follow-other-tabs.ts";

/** Where a learner stands in a lesson. */
export interface Place {
  prediction?: number;
  /** The prediction has been put to the test. */
  hasRun?: boolean;
  /** The first run has played to its end. */
  hasWatched?: boolean;
  hintsShown?: number;
  /** The settings on screen, where they have been changed. */
  setup?: Setup;
  /** The settings of the learner's last run. */
  tried?: Setup;
  seesAftermath?: boolean;
}

interface Work {
  places: Record<string, Place>;
  /** The learner's latest policy in the challenge, as a policy file. */
  challenge: JsonObject | null;
}

const NO_WORK: Work = { places: {}, challenge: null };

export const useWork = create(persist(() => NO_WORK, { name: "loopscope-lesson-work", version: 1 }));
followOtherTabs(useWork.persist);

export function changePlace(id: string, change: Place): void {
  useWork.setState(({ places }) => ({ places: { ...places, [id]: { ...places[id], ...change } } }));
}

export function forgetPlace(id: string): void {
  useWork.setState(({ places }) => ({ places: { ...places, [id]: {} } }));
}

export function forgetWork(): void {
  useWork.setState(NO_WORK);
}
