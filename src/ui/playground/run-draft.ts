/** Runs the draft, with saving, pausing and changes of model. It loads with the first run. */
import type { Pace } from "../../agent/clock.ts";
import type { Model, Parentage } from "../../agent/ports.ts";
import { requireCeiling, runScenario } from "../../course/scenarios/run-scenario.ts";
import type { Policy } from "../../engine/policy.ts";
import { InputError } from "../../run/input-error.ts";
import type { Run } from "../../run/run.ts";
import { messageOf } from "../../run/words.ts";
import { storedLedger } from "../../storage/spending.ts";
import { createChosenModel } from "../models/chosen-model.ts";
import { useKeys } from "../models/keys.ts";
import { useModelChoice } from "../models/model-choice.ts";
import { useDraft } from "./draft.ts";
import type { Gate } from "./gate.ts";
import { goTo } from "./link.ts";
import { planOf } from "./plan.ts";
import { RunKeeper, type News } from "./run-keeper.ts";

interface Running {
  parentage: Parentage | undefined;
  isFromLink: boolean;
  gate: Gate;
  signal: AbortSignal;
  pace: Pace | undefined;
  publish: (news: News | { problem: string }) => void;
}

export async function runDraft({
  parentage,
  isFromLink,
  gate,
  signal,
  pace,
  publish,
}: Running): Promise<Run> {
  const plan = { ...(await planOf(useDraft.getState())), parentage };
  const changedModel = watchModel(plan.policy);
  const keeper = new RunKeeper(publish);
  return runScenario(plan, {
    signal,
    pace,
    ledger: storedLedger,
    onStart(header) {
      keeper.start(header);
      goTo({}, header.id, { replace: isFromLink });
    },
    onEvent: (event) => keeper.add(event),
    onText: (streamed) => publish({ streamed }),
    async beforeStep() {
      await keeper.save();
      // If the newly chosen model cannot be used, pause the run until the user fixes the choice.
      for (;;) {
        const isPaused = gate.isShut;
        await Promise.all([gate.pass(), isPaused && keeper.markPaused(true)]);
        if (isPaused) await keeper.markPaused(false);
        try {
          return plan.model && !signal.aborted ? await changedModel() : undefined;
        } catch (error) {
          publish({ problem: messageOf(error) });
          if (!signal.aborted) gate.allow(0);
        }
      }
    },
  }).finally(() => keeper.finish());
}

/** Returns a function that yields a new model if the user has changed the model or its key since the last check. */
function watchModel(policy: Policy): () => Promise<Model | undefined> {
  const settingsNow = () => JSON.stringify([useModelChoice.getState(), useKeys.getState()]);
  let inUse = settingsNow();
  return async () => {
    const settings = settingsNow();
    if (settings === inUse) return undefined;
    const { model } = await createChosenModel(useModelChoice.getState());
    if (!model)
      throw new InputError(
        "A run on a real model cannot go on with the simulated one. Choose a real model, or stop the run.",
      );
    requireCeiling(model, policy);
    inUse = settings;
    return model;
  };
}
