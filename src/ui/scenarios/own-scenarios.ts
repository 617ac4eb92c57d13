import { useQuery } from "@tanstack/react-query";
import { SCENARIOS } from "../../course/scenarios/catalogue.ts";
import { compileScenario } from "../../course/scenarios/own/compile.ts";
import { startScenario, type OwnScenario } from "../../course/scenarios/own/own-scenario.ts";
import { WIKIPEDIA_TOOLS } from "../../course/scenarios/own/ready-made.ts";
import type { Scenario } from "../../course/scenarios/scenario.ts";
import { InputError } from "../../run/input-error.ts";
import type { Run } from "../../run/run.ts";
import { clip } from "../../run/words.ts";
import { listOwnScenarios, saveOwnScenario } from "../../storage/own-scenarios.ts";
import { queryClient } from "../queries.ts";
import { navigate } from "../routing.ts";
import { allow } from "./tool-access.ts";

export function useOwnScenarios() {
  return useQuery({ queryKey: ["scenarios", "stored"], queryFn: listOwnScenarios });
}

/** Starts from the built-in scenario with this id, or else from nothing, and opens the editor. */
export function createScenario(fromId?: string): Promise<void> {
  return openInEditor(startScenario(SCENARIOS.find(({ id }) => id === fromId)));
}

/** A scenario for this question, with Wikipedia's tools. Asking for it is the user's agreement to them. */
export async function createWikipediaScenario(request: string): Promise<Scenario> {
  const own = {
    ...startScenario(),
    title: clip(request, 60),
    request,
    instructions:
      "You answer questions from Wikipedia. Search, read the best article, and name it in your answer.",
    tools: WIKIPEDIA_TOOLS,
  };
  const scenario = compileScenario(own);
  if (scenario.problem) throw new InputError("The task is empty. Type a question first.");
  await saveOwnScenario(own);
  await queryClient.invalidateQueries({ queryKey: ["scenarios"] });
  for (const tool of scenario.realTools ?? []) allow(own.id, tool);
  return scenario;
}

export async function makeScenario(run: Run): Promise<void> {
  const { scenarioFromRun } = await import("../../course/scenarios/own/from-run.ts");
  await openInEditor(scenarioFromRun(run));
}

export async function openInEditor(scenario: OwnScenario): Promise<void> {
  await saveOwnScenario(scenario);
  navigate(`/scenarios/${scenario.id}`);
}
