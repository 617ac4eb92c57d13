import { InputError } from "../../run/input-error.ts";
import { fixTheTests } from "./healthy/fix-the-tests.ts";
import { flakyNetwork } from "./healthy/flaky-network.ts";
import { goodResearch } from "./healthy/good-research.ts";
import { longList } from "./healthy/long-list.ts";
import { lostReply } from "./healthy/lost-reply.ts";
import { slowJob } from "./healthy/slow-job.ts";
import { brokenRecord } from "./runaway/broken-record.ts";
import { contextSnowball } from "./runaway/context-snowball.ts";
import { endlessResearch } from "./runaway/endless-research.ts";
import { endlessReview } from "./runaway/endless-review.ts";
import { falseDone } from "./runaway/false-done.ts";
import { handoffBounce } from "./runaway/handoff-bounce.ts";
import { merryGoRound } from "./runaway/merry-go-round.ts";
import { naggingHook } from "./runaway/nagging-hook.ts";
import { outOfPhase } from "./runaway/out-of-phase.ts";
import { outage } from "./runaway/outage.ts";
import { parallelBurst } from "./runaway/parallel-burst.ts";
import { passingTheBuck } from "./runaway/passing-the-buck.ts";
import { retryStorm } from "./runaway/retry-storm.ts";
import { stuckRepeat } from "./runaway/stuck-repeat.ts";
import { wanderer } from "./runaway/wanderer.ts";
import type { Scenario } from "./scenario.ts";

const CORE_RUNAWAYS = [
  endlessResearch,
  stuckRepeat,
  merryGoRound,
  wanderer,
  retryStorm,
  falseDone,
  handoffBounce,
  contextSnowball,
  parallelBurst,
  outOfPhase,
  outage,
];

/** Runs that a good policy stops. */
export const RUNAWAY_SCENARIOS = [...CORE_RUNAWAYS, brokenRecord, naggingHook, passingTheBuck, endlessReview];

/** Runs that a good policy lets finish. */
export const HEALTHY_SCENARIOS = [goodResearch, slowJob, fixTheTests, longList, flakyNetwork, lostReply];

export const SCENARIOS = [...RUNAWAY_SCENARIOS, ...HEALTHY_SCENARIOS];

/** The challenge and the simulated workload run these. The list never grows, so that a solved challenge stays solved. */
export const CORE_SCENARIOS = [...CORE_RUNAWAYS, ...HEALTHY_SCENARIOS];

export function findScenario(id: string): Scenario {
  const scenario = SCENARIOS.find((one) => one.id === id);
  if (scenario) return scenario;
  throw new InputError(
    `There is no scenario "${id}". The scenarios are ${SCENARIOS.map((one) => one.id).join(", ")}.`,
  );
}
