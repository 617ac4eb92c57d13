import type { ComponentType } from "react";
import type { Model } from "../../../agent/ports.ts";
import type { Price } from "../../../run/prices/price.ts";
import type { ModelChoice } from "../model-choice.ts";

/** One entry of the Model menu. `price` is always the one that the user set, if any. */
export interface ModelKind {
  label: string;
  /** The heading that it stands under in the menu. */
  group?: string;
  /** Its own settings. */
  Fields?: ComponentType;
  takesEffort?: boolean;
  isBilled?: (choice: ModelChoice) => boolean;
  /** Absent for the simulated model, which each scenario brings along. */
  create?: (choice: ModelChoice, price: Price | undefined) => Promise<Model>;
  /** The price that a run would use. It sends nothing, and needs no key. */
  quote?: (choice: ModelChoice, price: Price | undefined) => Promise<Price | undefined>;
}
