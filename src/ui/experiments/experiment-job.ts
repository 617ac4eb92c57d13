import { nanoid } from "nanoid";
import { create } from "zustand";
import { freeName, nameFor, type Experiment, type Variant } from "../../course/experiments/experiment.ts";
import { scenarioOf } from "../../course/experiments/plan.ts";
import { prepare, runExperiment } from "../../course/experiments/run-experiment.ts";
import type { Plan } from "../../course/scenarios/run-scenario.ts";
import { InputError } from "../../run/input-error.ts";
import { saveExperiment } from "../../storage/experiments.ts";
import { locks } from "../../storage/run-locks.ts";
import { listRuns } from "../../storage/runs.ts";
import { explain } from "../kit/explain.ts";
import { createChosenModel } from "../models/chosen-model.ts";
import { useModelChoice } from "../models/model-choice.ts";
import { underDailyBudget } from "../playground/plan.ts";
import { runUnseen } from "../playground/run-unseen.ts";
import { queryClient } from "../queries.ts";
import { experimentPath, navigate } from "../routing.ts";
import { accessFor } from "../scenarios/tool-access.ts";
import { finishedIn } from "./listed.ts";
import type { Design } from "./use-design.ts";
import { choiceFor, chosenModelOf } from "./variant-model.ts";

interface ExperimentJob {
  /** Absent while none is running in this tab. */
  running?: { id: string; abort: AbortController };
  /** Why an experiment ended early. */
  ended?: { id: string; why: string };
}

/** The experiment outlives the screen that started it. */
export const useExperimentJob = create<ExperimentJob>(() => ({}));

export async function startExperiment(design: Design): Promise<void> {
  const taken = (await listRuns()).flatMap(({ collection }) => collection ?? []);
  const name = freeName(design.name.trim() || nameFor(scenarioOf(design.start).title), taken);
  const model = chosenModelOf(useModelChoice.getState());
  await continueExperiment({ ...design, version: 1, id: nanoid(12), name, model });
}

/** Makes the runs that it lacks. It throws for whatever keeps it from starting, and returns once it has. */
export async function continueExperiment(experiment: Experiment): Promise<void> {
  const { id, start, model } = experiment;
  const choice = useModelChoice.getState();
  if (chosenModelOf(choice).name !== model.name)
    throw new InputError(`This experiment ran on ${model.name}. Choose that under Model to go on with it.`);
  const modelFor = async (variant: Variant) =>
    (await createChosenModel(choiceFor(choice, model, variant))).model;
  const prepared = await prepare(experiment, { modelFor, access: accessFor(scenarioOf(start)) });
  const { simulatedPrice } = await createChosenModel(choice);
  if (useExperimentJob.getState().running) return;

  const abort = new AbortController();
  useExperimentJob.setState({ running: { id, abort } }, true);
  async function work(): Promise<string | undefined> {
    const rows = (await listRuns()).filter((row) => row.experiment === id);
    const run = async (plan: Plan, signal: AbortSignal) =>
      runUnseen(await underDailyBudget({ ...plan, simulatedPrice }), signal);
    return runExperiment(prepared, { run }, abort.signal, {
      finished: finishedIn(rows),
      spentUsd: rows.reduce((sum, { totals }) => sum + (totals.costUsd ?? 0), 0),
    });
  }
  const end = (why?: string) => useExperimentJob.setState({ ended: why ? { id, why } : undefined }, true);
  try {
    await saveExperiment(experiment);
    await queryClient.invalidateQueries({ queryKey: ["experiments"] });
  } catch (error) {
    end();
    throw error;
  }
  navigate(experimentPath(id), { replace: location.hash === `#${experimentPath(id)}` });
  alone(id, work).then(end, (error: unknown) => end(explain(error)));
}

/** Two tabs would each make the missing runs, and pay for them. */
async function alone(id: string, work: () => Promise<string | undefined>): Promise<string | undefined> {
  const ask = (lock: Lock | null) => (lock ? work() : "It is already running in another tab.");
  return locks()?.request(`loopscope-experiment-${id}`, { ifAvailable: true }, ask) ?? work();
}
