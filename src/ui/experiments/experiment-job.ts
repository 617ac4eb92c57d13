import { create } from "zustand";
import type { PolicyChoice } from "../../engine/presets.ts";
import { endOf } from "../../run/run.ts";
import { messageOf } from "../../run/words.ts";
import type { Draft } from "../playground/draft.ts";
import { planOf } from "../playground/plan.ts";
import { runUnseen } from "../playground/run-unseen.ts";

export interface Arm {
  name: string;
  choice: PolicyChoice;
}

interface ExperimentJob {
  /** Absent while none is running. */
  running?: { collection: string; done: number; total: number; abort: AbortController };
  problem?: string;
}

/** The experiment outlives the screen that started it. */
export const useExperimentJob = create<ExperimentJob>(() => ({}));

/** The arms take turns, so that an experiment which is cut short is still a fair one. */
export async function runExperiment(
  draft: Draft,
  arms: Arm[],
  repeats: number,
  collection: string,
): Promise<void> {
  const abort = new AbortController();
  const trials = Array.from({ length: repeats }, (_, repeat) =>
    arms.map((arm) => ({ ...arm, seed: draft.seed + repeat })),
  ).flat();
  let problem: string | undefined;
  try {
    for (const [done, { name, choice, seed }] of trials.entries()) {
      if (abort.signal.aborted) break;
      useExperimentJob.setState({ running: { collection, done, total: trials.length, abort } }, true);
      const plan = await planOf({ ...draft, choice, seed });
      const end = endOf(
        (
          await runUnseen(
            { ...plan, filing: { collection, arm: name, plannedRuns: trials.length } },
            abort.signal,
          )
        ).events,
      );
      // A wrong key or a spent daily budget would end every later run in the same way.
      const isHopeless =
        end?.guard === "daily" || (end?.reason === "failed" && !draft.scenario.providerIsDown);
      if (isHopeless) throw new Error(end.evidence.sentence);
    }
  } catch (error) {
    problem = messageOf(error);
  }
  useExperimentJob.setState({ problem }, true);
}
