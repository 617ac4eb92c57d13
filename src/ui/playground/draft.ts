import { create } from "zustand";
import { createJSONStorage, persist } from "zustand/middleware";
import { DEFAULT_SWITCHES } from "../../agent/prompt.ts";
import { SCENARIOS } from "../../course/scenarios/catalogue.ts";
import type { Plan } from "../../course/scenarios/run-scenario.ts";
import { endlessResearch } from "../../course/scenarios/runaway/endless-research.ts";
import { startingSwitches } from "../../course/scenarios/task.ts";
import { parsePolicy, toPolicyFile } from "../../engine/policy-file.ts";
import { choosePreset, type PolicyChoice } from "../../engine/presets.ts";
import type { PromptSwitches } from "../../run/run.ts";

type Typed = Pick<Plan, "request" | "instructions" | "switches">;

/** The settings of the next run. */
export interface Draft extends Typed, Pick<Plan, "scenario" | "seed"> {
  switches: PromptSwitches;
  choice: PolicyChoice;
  usesOwnGuard?: boolean;
  /** The task, prompt and switches that the user set for each scenario, by scenario id. */
  typedFor: Record<string, Typed>;
  /** The Playground's last query string, restored when the user returns from another screen. */
  lastSearch: string;
  /** The run whose settings the draft last started from. */
  adoptedRunId?: string;
}

export const FIRST_DRAFT: Draft = {
  scenario: endlessResearch,
  seed: 1,
  switches: DEFAULT_SWITCHES,
  choice: choosePreset("balanced"),
  typedFor: {},
  lastSearch: "",
};

/** Each tab keeps its own draft through a reload. */
export const useDraft = create(
  persist(() => FIRST_DRAFT, {
    name: "loopscope-draft",
    version: 2,
    migrate: fromVersion1,
    storage: createJSONStorage<StoredDraft>(tabStorage),
    partialize: toStored,
    merge: (stored, first) => (stored ? fromStored(stored as StoredDraft) : first),
  }),
);

export function changeDraft(change: Partial<Draft>): void {
  useDraft.setState((draft) => ({ ...onScenario(draft, change.scenario ?? draft.scenario), ...change }));
}

/** Switches scenario. The task, prompt and switches are saved for the old scenario and restored for the new one. */
export function onScenario(draft: Draft, scenario: Draft["scenario"]): Partial<Draft> {
  const typedFor = allTyped(draft);
  return { typedFor, ...typedOn(scenario, typedFor) };
}

function typedOn(scenario: Draft["scenario"], typedFor: Draft["typedFor"]) {
  const { request, instructions, switches = startingSwitches(scenario) } = typedFor[scenario.id] ?? {};
  return { scenario, request, instructions, switches };
}

function allTyped({ typedFor, scenario, request, instructions, switches }: Draft): Draft["typedFor"] {
  return { ...typedFor, [scenario.id]: { request, instructions, switches } };
}

type StoredDraft = ReturnType<typeof toStored>;

function toStored(draft: Draft) {
  const { scenario, choice, seed, usesOwnGuard, lastSearch, adoptedRunId } = draft;
  const [policy, typedFor] = [toPolicyFile(choice), allTyped(draft)];
  return { scenarioId: scenario.id, policy, typedFor, seed, usesOwnGuard, lastSearch, adoptedRunId };
}

/**
 * The user's own scenarios are not loaded yet, so they fall back to the default here. `useLink` restores them from
 * the URL.
 */
function fromStored({ scenarioId, policy, ...stored }: StoredDraft): Draft {
  const scenario = SCENARIOS.find(({ id }) => id === scenarioId) ?? FIRST_DRAFT.scenario;
  return { ...stored, ...typedOn(scenario, stored.typedFor), choice: parsePolicy(policy) };
}

/** Version 1 had one set of switches for all scenarios. */
function fromVersion1(old: unknown): StoredDraft {
  const { switches, ...stored } = old as StoredDraft & { switches: PromptSwitches };
  const { scenarioId, typedFor } = stored;
  return { ...stored, typedFor: { ...typedFor, [scenarioId]: { ...typedFor[scenarioId], switches } } };
}

function tabStorage() {
  const storage = sessionStorage;
  return {
    getItem: (key: string) => storage.getItem(key),
    removeItem: (key: string) => storage.removeItem(key),
    setItem(key: string, text: string) {
      try {
        storage.setItem(key, text);
      } catch {
        // A draft that is too large to store must still run.
      }
    },
  };
}
