/** The Playground's address: `?scenario=ID&preset=NAME&seed=N`, `run=ID` for a run on this device, `loop=N` for one of its loops, and `code=1` for the guards as code. */
import { useLayoutEffect, useMemo } from "react";
import { findScenario, SCENARIOS } from "../../course/scenarios/catalogue.ts";
import { isOwnScenarioId, type Scenario } from "../../course/scenarios/scenario.ts";
import { parseSeed } from "../../course/scenarios/seed.ts";
import { toPolicyFile } from "../../engine/policy-file.ts";
import { choosePreset, type PolicyChoice } from "../../engine/presets.ts";
import { InputError } from "../../run/input-error.ts";
import { messageOf } from "../../run/words.ts";
import { priceSimulatedAs } from "../models/model-choice.ts";
import { policyInHistory } from "../policy/policy-in-history.ts";
import { hasFlag, navigate, useHashSearch } from "../routing.ts";
import { useCompiledScenarios } from "../scenarios/use-compiled-scenarios.ts";
import type { ShownRun } from "../timeline/shown-run.ts";
import { changeDraft, FIRST_DRAFT, onScenario, useDraft, type Draft } from "./draft.ts";

export interface Link {
  scenario?: Scenario;
  preset?: PolicyChoice;
  seed?: number;
  runId: string | null;
  showsCode: boolean;
  /** The URL has no query, as on a first visit. */
  isBare: boolean;
  /** A message for each invalid parameter. The valid parameters still apply. */
  problems: string[];
}

function scenarioAmong(own: Scenario[] | undefined, id: string): Scenario | undefined {
  if (!isOwnScenarioId(id)) return findScenario(id);
  const scenario = own?.find((one) => one.id === id);
  if (own && !scenario)
    throw new InputError(
      "This scenario of your own is not stored in this browser. Choose “Write your own…” under Scenario to import it.",
    );
  return scenario;
}

function parseLink(search: string, own: Scenario[] | undefined): Link {
  const params = new URLSearchParams(search);
  const problems: string[] = [];
  function read<Value>(name: string, parse: (text: string) => Value): Value | undefined {
    const text = params.get(name);
    try {
      return text === null ? undefined : parse(text);
    } catch (error) {
      problems.push(messageOf(error));
      return undefined;
    }
  }
  const [scenario, preset, seed] = [
    read("scenario", (id) => scenarioAmong(own, id)),
    read("preset", choosePreset),
    read("seed", parseSeed),
  ];
  return {
    scenario,
    preset,
    seed,
    runId: params.get("run"),
    showsCode: params.has("code"),
    isBare: search === "",
    problems,
  };
}

/**
 * The URL is the source of truth for the scenario, preset and seed. They are copied to the draft, so Back restores
 * them.
 */
export function useLink(): Link {
  const search = useHashSearch();
  const own = useCompiledScenarios();
  const link = useMemo(() => parseLink(search, own), [search, own]);
  useLayoutEffect(() => {
    useDraft.setState((draft) => {
      const hasMoved = search !== draft.lastSearch;
      const base = hasMoved && link.isBare ? FIRST_DRAFT : draft;
      return {
        ...onScenario(draft, link.scenario ?? base.scenario),
        seed: link.seed ?? base.seed,
        choice: hasMoved ? (policyInHistory() ?? link.preset ?? base.choice) : draft.choice,
        lastSearch: search,
        adoptedRunId: link.runId === draft.adoptedRunId ? link.runId : undefined,
      };
    });
  }, [link, search]);
  return link;
}

/** Changes the draft and writes it to the address. */
export function goTo(
  change: Partial<Draft>,
  runId: string | null,
  { replace = false, showsCode = hasFlag("code") } = {},
): void {
  changeDraft(change);
  const { scenario, choice, seed } = useDraft.getState();
  const params = new URLSearchParams({ scenario: scenario.id, preset: choice.preset, seed: String(seed) });
  if (runId !== null) params.set("run", runId);
  if (showsCode) params.set("code", "1");
  navigate(`/playground?${params}`, { replace, state: toPolicyFile(choice) });
}

/** Choosing another preset adds a history entry. Editing a limit replaces the current entry. */
export function changePolicy(choice: PolicyChoice, runId: string | null): void {
  if (choice.preset !== useDraft.getState().choice.preset) return goTo({ choice }, runId);
  useDraft.setState({ choice });
  history.replaceState(toPolicyFile(choice), "");
}

/** Copies a run's settings into the draft, so that the sliders start at the values that the run used. */
export function adoptSettings(
  { run: { id: runId, settings }, choice: recorded, model }: ShownRun,
  own: Scenario[],
  { preset }: Link,
): void {
  // An imported run opens under Runs, so the Playground does not come back to it.
  if (!settings) return void useDraft.setState({ lastSearch: "" });
  const { seed, switches, request, instructions } = settings;
  const draft = useDraft.getState();
  const scenario = [...SCENARIOS, ...own].find(({ id }) => id === settings.scenario) ?? draft.scenario;
  const choice = policyInHistory() ?? (preset && preset.preset !== recorded.preset ? preset : recorded);
  // After a reload, the draft already holds this run's settings, with the user's changes to them.
  const adopted = draft.adoptedRunId !== runId && { seed, switches, choice, request, instructions };
  useDraft.setState({ ...onScenario(draft, scenario), ...adopted, adoptedRunId: runId });
  if (model?.simulated) priceSimulatedAs(settings.price);
}
