import { create } from "zustand";
import { persist } from "zustand/middleware";
import type { Model } from "../../loop/ports.ts";
import type { HostedSettings } from "../../models/hosted/hosted-model.ts";

export interface ModelChoice extends HostedSettings {
  engine: "simulated" | "server";
}

const FIRST_CHOICE: ModelChoice = {
  engine: "simulated",
  baseUrl: "",
  model: "",
  protocol: "native",
  apiKey: "",
};

export const useModelChoice = create(
  persist(() => FIRST_CHOICE, {
    name: "loopscope-model",
    version: 1,
    // The key stays in memory, and every visit starts on the model that costs nothing.
    partialize: ({ baseUrl, model, protocol }) => ({ baseUrl, model, protocol }),
  }),
);

/** Gives nothing for the simulated model, which each scenario brings along. */
export async function createChosenModel(): Promise<Model | undefined> {
  const choice = useModelChoice.getState();
  if (choice.engine === "simulated") return undefined;
  const { hostedModel } = await import("../../models/hosted/hosted-model.ts");
  return hostedModel(choice);
}
