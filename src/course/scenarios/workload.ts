import { DEFAULT_SWITCHES } from "../../agent/prompt.ts";
import { parsePolicy } from "../../engine/policy-file.ts";
import type { Run } from "../../run/run.ts";
import { HEALTHY_SCENARIOS, CORE_SCENARIOS } from "./catalogue.ts";
import { runScenario } from "./run-scenario.ts";

export const WORKLOAD_NAME = "Simulated workload";

/** Every core scenario, and the healthy ones more often, under limits so loose that the loops have room to show. */
export async function* runWorkload(): AsyncGenerator<Run> {
  const scenarios = [
    ...CORE_SCENARIOS,
    ...CORE_SCENARIOS,
    ...HEALTHY_SCENARIOS,
    ...HEALTHY_SCENARIOS,
    ...HEALTHY_SCENARIOS,
  ];
  for (const [place, scenario] of scenarios.entries()) {
    const seed = place + 1;
    const choice = parsePolicy({
      extends: "unguarded",
      retries: true,
      reconcile: true,
      steps: { max: 30 + seed },
      cost: { maxUsd: 2 },
    });
    const run = await runScenario({
      scenario,
      seed,
      ...choice,
      switches: { ...DEFAULT_SWITCHES, defineDone: place >= CORE_SCENARIOS.length },
    });
    yield { ...run, id: `workload-${seed}`, title: `${run.title}, seed ${seed}` };
  }
}
