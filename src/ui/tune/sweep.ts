import { GUARD_OF, type GuardKey, type Policy } from "../../engine/policy.ts";
import type { PolicyChoice } from "../../engine/presets.ts";
import type { JsonObject } from "../../run/json.ts";
import { editSetting } from "../policy/edit-policy.ts";

const MOST_VALUES = 14;

export interface Sweep {
  control: (typeof GUARD_OF)[GuardKey];
  values: number[];
  policies: Policy[];
  /** The setting's value now; `null` where its guard is off. */
  current: number | null;
}

/** The policy at values along one guard's slider. */
export function sweepOf(choice: PolicyChoice, name: GuardKey): Sweep {
  const { main } = GUARD_OF[name];
  const { stops = [] } = main ?? {};
  const key = main?.key ?? "";
  const settings: JsonObject | false = choice.policy[name];
  const values = stops.filter((_, place) => place % Math.ceil(stops.length / MOST_VALUES) === 0);
  return {
    control: GUARD_OF[name],
    values,
    policies: values.map((value) => editSetting(choice, name, key, value).policy),
    current: settings ? Number(settings[key]) : null,
  };
}
