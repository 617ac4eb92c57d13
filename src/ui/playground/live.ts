import { create } from "zustand";
import type { Policy } from "../../guards/policy.ts";
import { realClock, type Pace } from "../../loop/clock.ts";
import type { Model, Origin } from "../../loop/ports.ts";
import { requireCeiling, runScenario } from "../../scenarios/run-scenario.ts";
import { storedLedger } from "../../storage/spending.ts";
import { InputError } from "../../trace/input-error.ts";
import type { Run } from "../../trace/run.ts";
import { messageOf } from "../../trace/words.ts";
import { createChosenModel } from "../models/chosen-model.ts";
import { useKeys } from "../models/keys.ts";
import { useModelChoice } from "../models/model-choice.ts";
import { refreshRunList } from "../queries.ts";
import { useDraft } from "./draft.ts";
import { Gate } from "./gate.ts";
import { goTo } from "./link.ts";
import { planOf } from "./plan.ts";
import { RunKeeper } from "./run-keeper.ts";

/** How much faster than life a simulated run plays, by how far it has come. */
export const SPEEDS = {
  // A minute plays in five seconds, and forty minutes in twenty.
  auto: { label: "Speed auto", factorAt: (nowMs: number) => 10 + nowMs / 6500 },
  "1x": { label: "Speed 1×", factorAt: () => 1 },
  "4x": { label: "Speed 4×", factorAt: () => 4 },
  "120x": { label: "Speed 120×", factorAt: () => 120 },
  instant: { label: "Instant", factorAt: () => Infinity },
};

interface Live {
  /** The run in progress, or the last one that this tab made. */
  run: Run | null;
  status: "idle" | "running" | "paused";
  streamed: string;
  speed: keyof typeof SPEEDS;
  /** Why the run could not start, or go on. */
  problem: string | null;
  /** Why the run is not being saved. */
  saveProblem: string | null;
  /** What the user should know of the link that they opened. */
  notice: string | null;
}

export const useLive = create<Live>(() => ({
  run: null,
  status: "idle",
  streamed: "",
  speed: "auto",
  problem: null,
  saveProblem: null,
  notice: null,
}));

let controls: { gate: Gate; abort: AbortController } | undefined;

/** Starts a run, or lets a paused one go on, for this many steps. */
export function play(steps = Infinity): void {
  if (!controls) return void start({ steps });
  useLive.setState({ status: "running", problem: null });
  controls.gate.allow(steps);
}

export function pause(): void {
  controls?.gate.allow(0);
}

export function stop(): void {
  controls?.abort.abort();
  controls?.gate.allow(Infinity);
}

interface Start {
  steps?: number;
  origin?: Origin;
  /** It runs at once, and takes the link's place in the history, so that Back does not run it again. */
  isFromLink?: boolean;
}

/** Runs the draft on screen. Gives nothing where it could not start. */
export async function start({ steps = Infinity, origin, isFromLink = false }: Start = {}): Promise<
  Run | undefined
> {
  useLive.setState({ status: "running", problem: null, notice: null });
  let run: Run | undefined;
  const gate = new Gate(steps, () => useLive.setState({ status: "paused" }));
  const { signal } = (controls = { gate, abort: new AbortController() }).abort;
  const keeper = new RunKeeper((change) => useLive.setState(change));
  try {
    const plan = { ...(await planOf(useDraft.getState())), origin };
    const changedModel = watchModel(plan.policy);
    run = await runScenario(plan, {
      signal,
      pace: isFromLink ? undefined : pace,
      ledger: storedLedger,
      onStart(header) {
        keeper.start(header);
        goTo({}, header.id, { replace: isFromLink });
      },
      onEvent: (event) => keeper.add(event),
      onText: (streamed) => useLive.setState({ streamed }),
      async beforeStep() {
        await keeper.save();
        // A wrong choice of model holds the run where it is, until it is put right.
        for (;;) {
          await gate.pass();
          try {
            return plan.model && !signal.aborted ? await changedModel() : undefined;
          } catch (error) {
            useLive.setState({ problem: messageOf(error) });
            if (!signal.aborted) gate.allow(0);
          }
        }
      },
    });
  } catch (error) {
    useLive.setState({ problem: messageOf(error) });
  }
  await keeper.finish();
  controls = undefined;
  useLive.setState({ status: "idle" });
  await refreshRunList();
  return run;
}

/** Gives a function that gives the chosen model where it, or its key, has changed since it was last given. */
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

const pace: Pace = async (ms, nowMs, signal) => {
  const realMs = Math.round(ms / SPEEDS[useLive.getState().speed].factorAt(nowMs));
  if (realMs > 0) await realClock().sleep(realMs, signal);
};
