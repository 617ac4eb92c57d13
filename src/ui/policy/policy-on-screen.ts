import type { PolicyChoice } from "../../engine/presets.ts";
import { useDraft } from "../playground/draft.ts";
import { useTried } from "../runs/tried-policy.ts";

/** The Playground has its own limits, and so has Runs. */
export function policyOnScreen(): PolicyChoice {
  return (location.hash.startsWith("#/playground") ? useDraft : useTried).getState().choice;
}
