import { priceSimulatedAs, useModelChoice } from "../models/model-choice.ts";
import type { Draft } from "../playground/draft.ts";
import { goTo } from "../playground/link.ts";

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

function open({ scenario, choice, switches }: Trial): void {
  goTo({ scenario, choice, switches, seed: 1, request: undefined, instructions: undefined }, null);
}
