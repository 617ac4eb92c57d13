import { create } from "zustand";
import { choosePreset, type PolicyChoice } from "../../guards/presets.ts";
import { DEFAULT_SWITCHES } from "../../loop/prompt.ts";
import type { Plan } from "../../scenarios/run-scenario.ts";
import { endlessResearch } from "../../scenarios/runaway/endless-research.ts";
import type { PromptSwitches } from "../../trace/run.ts";

/** The settings of the next run. */
export interface Draft extends Pick<Plan, "scenario" | "seed" | "request" | "instructions"> {
  switches: PromptSwitches;
  choice: PolicyChoice;
  /** The Playground's last query, to come back to from another screen. */
  lastSearch: string;
}

export const FIRST_DRAFT: Draft = {
  scenario: endlessResearch,
  seed: 1,
  switches: DEFAULT_SWITCHES,
  choice: choosePreset("balanced"),
  lastSearch: "",
};

export const useDraft = create<Draft>(() => FIRST_DRAFT);

export function changeDraft(change: Partial<Draft>): void {
  useDraft.setState((draft) => ({ ...onScenario(draft, change.scenario ?? draft.scenario), ...change }));
}

/** A task and a prompt that were written for one scenario's tools do not carry over to another's. */
export function onScenario(draft: Draft, scenario: Draft["scenario"]): Partial<Draft> {
  return scenario.id === draft.scenario.id
    ? { scenario }
    : { scenario, request: undefined, instructions: undefined };
}
