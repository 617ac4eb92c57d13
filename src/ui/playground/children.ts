/** The ways to make a new run from the one on screen. Each takes the draft's settings. */
import type { Parentage } from "../../agent/ports.ts";
import { forkOf, parentageOf, resumeOf, type Resumption } from "../../course/scenarios/parentage.ts";
import { DEFAULTS } from "../../engine/policy.ts";
import { choosePreset } from "../../engine/presets.ts";
import { InputError } from "../../run/input-error.ts";
import { priceSimulatedAs, useModelChoice } from "../models/model-choice.ts";
import { comparePath, navigate } from "../routing.ts";
import type { ShownRun } from "../timeline/shown-run.ts";
import { useDraft } from "./draft.ts";
import { goTo } from "./link.ts";
import { start } from "./live.ts";
import { planOf } from "./plan.ts";
import { runUnseen } from "./run-unseen.ts";

export function fork(parent: ShownRun, forkPoint: number): void {
  requireSameWork(parent);
  void start({ parentage: forkOf(parent.run, forkPoint) });
}

export function resume(parent: ShownRun, given: Resumption): void {
  requireSameWork(parent);
  startResumed(resumeOf(parent.run, given, useDraft.getState().choice.policy));
}

/** Runs the draft as this run was made: a resumed or forked one starts again where it took over. */
export function rerun(shown: ShownRun): void {
  const parentage = parentageOf(shown.run);
  if (parentage) requireSameWork(shown);
  if (parentage?.continues.how === "resume") startResumed(parentage);
  else void start({ parentage });
}

function startResumed(parentage: Parentage): void {
  const { preset, policy } = useDraft.getState().choice;
  // Whatever the policy was, a resumed run must not send again what its parent sent.
  useDraft.setState({ choice: { preset, policy: { ...policy, sendOnce: DEFAULTS.sendOnce } } });
  void start({ parentage });
}

/**
 * Runs the same task unguarded, then opens the comparison. Only a real model's run is shown on the way, so it can be
 * stopped.
 */
export async function compareWithUnguarded(guarded: ShownRun): Promise<void> {
  requireSameWork(guarded);
  const { seed, switches, instructions } = { ...useDraft.getState(), ...guarded.run.settings };
  const settings = { seed, switches, instructions, choice: choosePreset("unguarded"), usesOwnGuard: false };
  let id: string | undefined;
  if (useModelChoice.getState().kind === "simulated") {
    priceSimulatedAs(guarded.run.settings?.price);
    ({ id } = await runUnseen(await planOf({ ...useDraft.getState(), ...settings })));
  } else {
    goTo(settings, null);
    id = (await start())?.id;
  }
  if (id) navigate(comparePath([guarded.run.id, id]));
}

function requireSameWork({ run: { settings }, model }: ShownRun): void {
  const { scenario, request } = useDraft.getState();
  if (scenario.id !== settings?.scenario)
    throw new InputError("This run's scenario is not stored in this browser.");
  if (request !== settings.request)
    throw new InputError("The task has been changed. Press Run to start it afresh.");
  if (model && !model.simulated && useModelChoice.getState().kind === "simulated") {
    throw new InputError(
      `This run was made on ${model.name}. Choose that or another real model under Model first.`,
    );
  }
}
