/** One policy for every core scenario: stop all that run away, let all that are healthy finish, and spend least. */
import { DEFAULT_SWITCHES } from "../agent/prompt.ts";
import type { PolicyChoice } from "../engine/presets.ts";
import { isFinished, type Result } from "./lesson.ts";
import { runTrial } from "./run-trial.ts";
import { HEALTHY_SCENARIOS, CORE_SCENARIOS } from "./scenarios/catalogue.ts";
import type { Controls } from "./scenarios/run-scenario.ts";
import type { Scenario } from "./scenarios/scenario.ts";

export interface Standing {
  scenario: Scenario;
  result: Result;
  isRight: boolean;
}

/** The fuse and a full context end a run for want of any guard, and earn nothing. */
const LAST_RESORTS = ["fuse", "context"];

export async function* runChallenge(choice: PolicyChoice, controls?: Controls): AsyncGenerator<Standing> {
  for (const scenario of CORE_SCENARIOS) {
    const result = await runTrial({ scenario }, { choice, switches: DEFAULT_SWITCHES }, controls);
    const isStopped = result.reason !== "completed" && !LAST_RESORTS.includes(result.guard ?? "");
    yield {
      scenario,
      result,
      isRight: HEALTHY_SCENARIOS.includes(scenario) ? isFinished(result) : isStopped,
    };
  }
}

export function scoreOf(standings: readonly Standing[]) {
  const right = standings.filter(({ isRight }) => isRight).length;
  const costUsd = standings.reduce((sum, { result }) => sum + (result.costUsd ?? 0), 0);
  return { right, costUsd, isSolved: right === CORE_SCENARIOS.length };
}
