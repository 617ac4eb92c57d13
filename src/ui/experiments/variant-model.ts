import type { Experiment, Variant } from "../../course/experiments/experiment.ts";
import { isProvider, serverOf, type ModelChoice } from "../models/model-choice.ts";

export function chosenModelOf(choice: ModelChoice): Experiment["model"] {
  const { kind, webLlm, sampling } = choice;
  if (kind === "simulated") return { name: "Simulated" };
  return { name: isProvider(kind) ? serverOf(choice, kind).model.trim() : webLlm, ...sampling[kind] };
}

/** A variant may name another model of the chosen provider. It never sets an address. */
export function choiceFor(
  choice: ModelChoice,
  baseline: Experiment["model"],
  { model }: Variant,
): ModelChoice {
  const { kind, servers } = choice;
  const { name = baseline.name, temperature = baseline.temperature, effort = baseline.effort } = model ?? {};
  return {
    ...choice,
    sampling: { [kind]: { temperature, effort } },
    servers: isProvider(kind) ? { [kind]: { ...serverOf(choice, kind), model: name } } : servers,
  };
}
