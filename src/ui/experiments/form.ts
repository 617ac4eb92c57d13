/** The experiments that are being designed. Each starting point has a form of its own, so that Back finds it as it was. */
import { create } from "zustand";
import { createJSONStorage, persist } from "zustand/middleware";
import type { Experiment, Variant } from "../../course/experiments/experiment.ts";
import type { OwnScenario } from "../../course/scenarios/own/own-scenario.ts";

export interface Form extends Pick<Experiment, "name" | "policy" | "runsEach"> {
  /** Besides the baseline. */
  variants: Variant[];
  /** For a run whose tools answer from its recording. */
  check?: OwnScenario["check"];
}

export const useForms = create(
  persist((): { byStart: Record<string, Form> } => ({ byStart: {} }), {
    name: "loopscope-experiment-forms",
    version: 1,
    storage: createJSONStorage(() => sessionStorage),
  }),
);

export function setForm(key: string, form: Form): void {
  useForms.setState(({ byStart }) => ({ byStart: { ...byStart, [key]: form } }));
}

export function keyInRun(runId: string, call: number): string {
  return `run ${runId} ${call}`;
}

export const USUAL_RUNS = 10;
