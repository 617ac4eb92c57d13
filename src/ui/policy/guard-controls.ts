/** Which guards have controls on screen, and in what order. */
import { presetLabel } from "../../engine/names.ts";
import { GUARD_KEYS, GUARD_OF, type GuardKey } from "../../engine/policy.ts";
import type { RunSettings } from "../../run/run.ts";
import { plural } from "../../run/words.ts";

const SHOWN_FIRST: GuardKey[] = [
  "steps",
  "cost",
  "duplicate",
  "similar",
  "reflection",
  "stall",
  "cycle",
  "deadline",
];

/** The daily budget belongs to the device, and is set in Settings. */
export const CONTROL_NAMES = [...new Set([...SHOWN_FIRST, ...GUARD_KEYS])].filter((name) => name !== "daily");

/** The guards that have a slider, with their labels. */
export const SLIDING_LABELS = Object.fromEntries(
  CONTROL_NAMES.filter((name) => GUARD_OF[name].main).map((name) => [name, GUARD_OF[name].label]),
);

export function policyName({ preset, changes }: Pick<RunSettings, "preset" | "changes">): string {
  const count = Object.keys(changes).length;
  return `${presetLabel(preset)}${count > 0 ? `, ${plural(count, "change")}` : ""}`;
}
