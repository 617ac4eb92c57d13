import type { Experiment } from "../course/experiments/experiment.ts";
import { db } from "./database.ts";

export function listExperiments(): Promise<Experiment[]> {
  return db.experiments.toArray();
}

/** All that can change in an experiment is how many runs it is to have, so the larger copy is the later one. */
export function saveExperiment(experiment: Experiment): Promise<void> {
  return db.transaction("rw", db.experiments, async () => {
    const stored = await db.experiments.get(experiment.id);
    const runsEach = Math.max(experiment.runsEach, stored?.runsEach ?? 0);
    await db.experiments.put({ ...(stored ?? experiment), runsEach });
  });
}

export function deleteExperiment(id: string): Promise<void> {
  return db.experiments.delete(id);
}
