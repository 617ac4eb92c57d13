import { priceSimulatedAs, useModelChoice } from "../models/model-choice.ts";
import type { Draft } from "../playground/draft.ts";
import { goTo } from "../playground/link.ts";
import { start, useLive } from "../playground/live.ts";

type Trial = Pick<Draft, "scenario" | "choice" | "switches">;

/** The very run that the course made, whichever model and price the Playground was left on. */
export function openSimulated(trial: Trial): void {
  useModelChoice.setState({ kind: "simulated" });
  priceSimulatedAs(undefined);
  open(trial);
}

export function openOnRealModel(trial: Trial): void {
  if (useModelChoice.getState().kind === "simulated") useModelChoice.setState({ kind: "webllm" });
  open(trial);
}

/** Runs it at once, with the code in view. */
export function openWithOwnGuard(trial: Trial): void {
  if (useLive.getState().status !== "idle") return;
  openSimulated(trial);
  goTo({ usesOwnGuard: true }, null, { replace: true, showsCode: true });
  void start({ isFromLink: true });
}

function open({ scenario, choice, switches }: Trial): void {
  goTo(
    { scenario, choice, switches, seed: 1, request: undefined, instructions: undefined, usesOwnGuard: false },
    null,
  );
}
