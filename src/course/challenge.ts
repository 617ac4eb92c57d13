/** One policy for every core scenario: stop all that run away, let all that are healthy finish, and spend least. */
import { DEFAULT_SWITCHES } from "../agent/prompt.ts";
import { own } from "../engine/checks/own.ts";
import { parsePolicy } from "../engine/policy-file.ts";
import { InputError } from "../run/input-error.ts";
import { formatUsd } from "../run/words.ts";
import { isFinished, type Result } from "./lesson.ts";
import { runTrial, type Settings } from "./run-trial.ts";
import { HEALTHY_SCENARIOS, CORE_SCENARIOS } from "./scenarios/catalogue.ts";
import type { Controls } from "./scenarios/run-scenario.ts";
import type { Scenario } from "./scenarios/scenario.ts";

export interface Standing {
  scenario: Scenario;
  result: Result;
  isRight: boolean;
}

export type Entry = Pick<Settings, "choice" | "ownGuard">;

/** A learner's guard is scored with no other. The loop only recovers from faults, which no guard could do for it. */
export const OWN_GUARD_ALONE = parsePolicy({ extends: "unguarded", retries: true, reconcile: true });

/** The fuse and a full context end a run for want of any guard, and earn nothing. */
const LAST_RESORTS = ["fuse", "context"];

export async function* runChallenge(
  { choice, ownGuard }: Entry,
  controls?: Controls,
): AsyncGenerator<Standing> {
  for (const scenario of CORE_SCENARIOS) {
    const result = await runTrial({ scenario }, { choice, ownGuard, switches: DEFAULT_SWITCHES }, controls);
    if (result.guard === own.key && result.reason === "failed")
      throw new InputError(
        `${result.evidence.sentence} That was at call ${result.toolCalls} of ${scenario.title}.`,
      );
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

/** The score in its two halves. A good run is harmed where it does not finish. */
export function tallyOf(standings: readonly Standing[]) {
  const halfOf = (isHealthy: boolean) => {
    const half = standings.filter(({ scenario }) => HEALTHY_SCENARIOS.includes(scenario) === isHealthy);
    return { all: half.length, wrong: half.flatMap(({ scenario, isRight }) => (isRight ? [] : [scenario])) };
  };
  return { runaways: halfOf(false), good: halfOf(true), costUsd: scoreOf(standings).costUsd };
}

export type Tally = ReturnType<typeof tallyOf>;

export function tallyInWords({ runaways, good, costUsd }: Tally): string {
  return `stops ${runaways.all - runaways.wrong.length} of ${runaways.all} runaways and harms ${good.wrong.length} of ${good.all} good runs, for ${formatUsd(costUsd)}`;
}
