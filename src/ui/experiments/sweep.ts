/** One limit at several values, each of which is a variant. */
import type { Variant } from "../../course/experiments/experiment.ts";
import { DEFAULTS, GUARD_OF, isGuardKey, type GuardKey } from "../../engine/policy.ts";
import type { PolicyChoice } from "../../engine/presets.ts";
import { InputError } from "../../run/input-error.ts";
import { asText } from "../../run/json.ts";
import { parseNumbers } from "../kit/parse-number.ts";
import { editPolicy } from "../policy/edit-policy.ts";
import { parseSetting } from "../policy/parse-setting.ts";

interface Sweep {
  guard: GuardKey;
  /** As typed, such as "5, 10, 20". */
  values: string;
}

export function usualSweep(guard: GuardKey): Sweep {
  const stops = GUARD_OF[guard].main?.stops ?? [];
  const values = new Set([0.1, 0.25, 0.5].map((share) => stops[Math.floor(share * stops.length)]));
  return { guard, values: [...values].join(", ") };
}

export function sweepOf(variant: Variant | undefined): Sweep {
  const [guard = "", settings = {}] = Object.entries(variant?.limits ?? {})[0] ?? [];
  const main = isGuardKey(guard) && GUARD_OF[guard].main;
  return main ? { guard, values: asText(settings[main.key] ?? "") } : usualSweep("steps");
}

export function variantsOf({ guard, values }: Sweep, baseline: PolicyChoice): Variant[] {
  const { label, main } = GUARD_OF[guard];
  const numbers = new Set(parseNumbers(values, (text) => parseSetting(guard, main?.key ?? "", text)));
  if (!main || numbers.size === 0) throw new InputError("Give the values to try, such as 5, 10, 20.");
  return [...numbers].map((value) => {
    editPolicy(baseline, { [guard]: { ...DEFAULTS[guard], [main.key]: value } });
    return { name: `${label}: ${main.format(value)}`, limits: { [guard]: { [main.key]: value } } };
  });
}
