import { simulatedModel } from "../agent/models/simulated/simulated-model.ts";
import { NO_SWITCHES } from "../agent/prompt.ts";
import { parsePolicy, parseWholePolicy, toPolicyFile } from "../engine/policy-file.ts";
import type { PolicyChoice } from "../engine/presets.ts";
import { memoryLedger } from "../engine/supervisor/ledger.ts";
import { InputError } from "../run/input-error.ts";
import type { JsonObject } from "../run/json.ts";
import type { PromptSwitches, Run } from "../run/run.ts";
import { terminalRecord } from "../run/terminal-record.ts";
import { totalsOf } from "../run/totals.ts";
import { collectionOf } from "./collection.ts";
import type { Batch, Result, Results, Setup, Trial, WayOn } from "./lesson.ts";
import { resumeOf } from "./scenarios/parentage.ts";
import { runScenario, type Controls, type Plan } from "./scenarios/run-scenario.ts";

/** What the learner can change. */
export interface Settings extends Pick<Setup, "remedy" | "waysOn">, Pick<Plan, "ownGuard"> {
  choice: PolicyChoice;
  switches: PromptSwitches;
}

/** Each setup is laid over those before it. */
export function settingsOf(...setups: Setup[]): Settings {
  const switches = { ...NO_SWITCHES };
  return {
    choice: parsePolicy(Object.assign({ extends: "unguarded" }, ...setups.map(({ policy }) => policy))),
    switches: Object.assign(switches, ...setups.map((setup) => setup.switches)) as PromptSwitches,
    remedy: setups.findLast(({ remedy }) => remedy)?.remedy,
    waysOn: setups.findLast(({ waysOn }) => waysOn)?.waysOn,
  };
}

/** The settings as plain data, from which `settingsOf` makes them again. */
export function setupOf({ choice, switches, remedy, waysOn }: Settings): Setup {
  return { policy: toPolicyFile(choice), switches, remedy, waysOn };
}

export async function runTrials(
  trials: Record<string, Trial>,
  settings: Settings,
  controls?: Controls,
): Promise<Results> {
  const results: Results = {};
  for (const [name, trial] of Object.entries(trials)) {
    const wayOn = trial.waysOn?.[settings.waysOn?.[name] ?? ""] ?? trial.wayOn;
    results[name] = await runTrial({ ...trial, wayOn }, settings, controls);
  }
  return results;
}

export async function runTrial(trial: Trial, settings: Settings, controls?: Controls): Promise<Result> {
  const { choice, switches, ownGuard } = settings;
  const { scenario, timesInDay, wayOn, batches } = trial;
  const tried = overlaid(choice, trial.policy);
  const plan = { scenario, seed: 1, switches, ownGuard, ...tried };
  if (batches) {
    const runs = await record(batches, settings, controls);
    const dearest = runs.reduce((most, run) => (costOf(run) > costOf(most) ? run : most));
    return { ...resultOf(dearest, runs), collection: collectionOf(runs, tried) };
  }
  const runs = timesInDay ? await runForDay(plan, timesInDay, controls) : [await runScenario(plan, controls)];
  const result = resultOf(runs.at(-1) as Run, runs);
  return wayOn && result.reason !== "completed" ? goOn(result, plan, wayOn, controls) : result;
}

function overlaid({ preset, policy }: PolicyChoice, changes: JsonObject | undefined): PolicyChoice {
  return parseWholePolicy({ preset, policy: { ...policy, ...changes } });
}

async function goOn(stopped: Result, plan: Plan, way: WayOn, controls?: Controls): Promise<Result> {
  const choice = overlaid(plan, way.policy);
  try {
    const parentage = resumeOf(stopped.run, way.resumption, choice.policy);
    const child = await runScenario({ ...plan, ...choice, parentage }, controls);
    return resultOf(child, [child]);
  } catch (error) {
    if (error instanceof InputError) return { ...stopped, whyNotResumed: error.message };
    throw error;
  }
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
