import { simulatedModel } from "../agent/models/simulated/simulated-model.ts";
import { NO_SWITCHES } from "../agent/prompt.ts";
import { parsePolicy, parseWholePolicy, toPolicyFile } from "../engine/policy-file.ts";
import type { PolicyChoice } from "../engine/presets.ts";
import { memoryLedger } from "../engine/supervisor/ledger.ts";
import type { PromptSwitches, Run } from "../run/run.ts";
import { terminalRecord } from "../run/terminal-record.ts";
import { totalsOf } from "../run/totals.ts";
import { collectionOf } from "./collection.ts";
import type { Batch, Result, Results, Setup, Trial } from "./lesson.ts";
import { resumeOf } from "./scenarios/parentage.ts";
import { runScenario, type Controls, type Plan } from "./scenarios/run-scenario.ts";

/** What the learner can change. */
export interface Settings {
  choice: PolicyChoice;
  switches: PromptSwitches;
  remedy?: string;
}

/** Each setup is laid over those before it. */
export function settingsOf(...setups: Setup[]): Settings {
  const switches = { ...NO_SWITCHES };
  return {
    choice: parsePolicy(Object.assign({ extends: "unguarded" }, ...setups.map(({ policy }) => policy))),
    switches: Object.assign(switches, ...setups.map((setup) => setup.switches)) as PromptSwitches,
    remedy: setups.findLast(({ remedy }) => remedy)?.remedy,
  };
}

/** The settings as plain data, from which `settingsOf` makes them again. */
export function setupOf({ choice, switches, remedy }: Settings): Setup {
  return { policy: toPolicyFile(choice), switches, remedy };
}

export async function runTrials(
  trials: Record<string, Trial>,
  settings: Settings,
  controls?: Controls,
): Promise<Results> {
  const results: Results = {};
  for (const [name, trial] of Object.entries(trials))
    results[name] = await runTrial(trial, settings, controls);
  return results;
}

export async function runTrial(trial: Trial, settings: Settings, controls?: Controls): Promise<Result> {
  const { choice, switches } = settings;
  const { scenario, timesInDay, resumption, batches } = trial;
  const tried = parseWholePolicy({ ...choice, policy: { ...choice.policy, ...trial.policy } });
  const plan = { scenario, seed: 1, switches, ...tried };
  if (batches) {
    const runs = await record(batches, settings, controls);
    const dearest = runs.reduce((most, run) => (costOf(run) > costOf(most) ? run : most));
    return { ...resultOf(dearest, runs), collection: collectionOf(runs, tried) };
  }
  const runs = timesInDay ? await runForDay(plan, timesInDay, controls) : [await runScenario(plan, controls)];
  let run = runs.pop() as Run;
  if (resumption && terminalRecord(run).reason === "blocked") {
    run = await runScenario({ ...plan, parentage: resumeOf(run, resumption, plan.policy) }, controls);
  }
  return resultOf(run, [...runs, run]);
}

function resultOf(shown: Run, all: Run[]): Result {
  return { ...terminalRecord(shown), run: shown, dayUsd: all.reduce((sum, run) => sum + costOf(run), 0) };
}

function costOf({ events }: Run): number {
  return totalsOf(events).costUsd ?? 0;
}

async function record(
  batches: Batch[],
  { switches, remedy = "" }: Settings,
  controls?: Controls,
): Promise<Run[]> {
  const recorded: Run[] = [];
  for (const { scenario, runs, maxSteps, remedies } of batches) {
    const change = remedies?.[remedy];
    const plan = {
      scenario: change?.scenario ?? scenario,
      switches: { ...switches, ...change?.switches },
      ...parsePolicy({ extends: "unguarded", steps: { max: maxSteps } }),
    };
    for (let seed = 1; seed <= runs; seed += 1) recorded.push(await runScenario({ ...plan, seed }, controls));
  }
  return recorded;
}

/** Only a billed model counts towards a daily budget, so here the simulated one plays at being billed. */
async function runForDay(plan: Plan, times: number, controls?: Controls): Promise<Run[]> {
  const { behaviour } = plan.scenario;
  const free = behaviour && simulatedModel(behaviour, plan.seed);
  const model = free && { ...free, info: { ...free.info, billed: true } };
  const ledger = memoryLedger();
  const runs: Run[] = [];
  while (runs.length < times) runs.push(await runScenario({ ...plan, model }, { ...controls, ledger }));
  return runs;
}
