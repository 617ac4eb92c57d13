import { useQuery } from "@tanstack/react-query";
import { SCENARIOS } from "../../course/scenarios/catalogue.ts";
import { startScenario, type OwnScenario } from "../../course/scenarios/own/own-scenario.ts";
import type { Run } from "../../run/run.ts";
import { listOwnScenarios, saveOwnScenario } from "../../storage/own-scenarios.ts";
import { navigate } from "../routing.ts";

export function useOwnScenarios() {
  return useQuery({ queryKey: ["scenarios", "stored"], queryFn: listOwnScenarios });
}

/** Starts from the built-in scenario with this id, or else from nothing, and opens the editor. */
export function createScenario(fromId?: string): Promise<void> {
  return openInEditor(startScenario(SCENARIOS.find(({ id }) => id === fromId)));
}

export async function makeScenario(run: Run): Promise<void> {
  const { scenarioFromRun } = await import("../../course/scenarios/own/from-run.ts");
  await openInEditor(scenarioFromRun(run));
}

export async function openInEditor(scenario: OwnScenario): Promise<void> {
  await saveOwnScenario(scenario);
  navigate(`/scenarios/${scenario.id}`);
}
