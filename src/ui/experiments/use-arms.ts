import { useQuery } from "@tanstack/react-query";
import { PRESET_LABELS } from "../../engine/names.ts";
import { GUARD_OF, type GuardKey } from "../../engine/policy.ts";
import { choosePreset, PRESET_NAMES, type PolicyChoice } from "../../engine/presets.ts";
import { InputError } from "../../run/input-error.ts";
import { listPolicies } from "../../storage/policies.ts";
import { parseNumbers } from "../kit/parse-number.ts";
import { editSetting } from "../policy/edit-policy.ts";
import type { Arm } from "./experiment-job.ts";

/** The presets, the saved policies and the one in the Playground. */
export function usePolicyArms(current: PolicyChoice): Arm[] {
  const { data: saved = [] } = useQuery({ queryKey: ["policies"], queryFn: listPolicies });
  return [
    ...PRESET_NAMES.map((preset) => ({ name: PRESET_LABELS[preset], choice: choosePreset(preset) })),
    ...saved.map(({ name, choice }) => ({ name: `Saved: ${name}`, choice })),
    { name: "The Playground's policy", choice: current },
  ];
}

/** One arm for each value in a list such as "5, 10, 20". */
export function settingArms(base: PolicyChoice, name: GuardKey, list: string): Arm[] {
  const { label, main } = GUARD_OF[name];
  const values = new Set(parseNumbers(list));
  if (!main || values.size === 0) throw new InputError("Give the values to try, such as 5, 10, 20.");
  return [...values].map((value) => ({
    choice: editSetting(base, name, main.key, value),
    name: `${label} ${main.format(value)}`,
  }));
}
