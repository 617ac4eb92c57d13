import { InputError } from "../run/input-error.ts";
import { BUDGETS } from "./guards.ts";
import { DEFAULTS, GUARD_KEYS, type GuardKey, type Policy } from "./policy.ts";

function without(policy: Policy, names: readonly GuardKey[]): Policy {
  return { ...policy, ...Object.fromEntries(names.map((name) => [name, false])) };
}

export const BUDGET_KEYS = BUDGETS.map(({ key }) => key);

export function withoutBudgets(policy: Policy): Policy {
  return without(policy, BUDGET_KEYS);
}

const balanced: Policy = { ...DEFAULTS, maxOutputTokens: 2048, tools: {} };
const unguarded = { ...without(balanced, GUARD_KEYS), daily: DEFAULTS.daily };

export const PRESETS = {
  unguarded,
  classic: {
    ...unguarded,
    steps: { max: 10 },
    cost: { maxUsd: 1, check: "after", per: "run" },
    forcedAnswer: {},
    reflection: { every: 3, naive: true },
    duplicate: { window: 5, strikes: 3, naive: true },
  },
  balanced,
  coding: {
    ...balanced,
    completion: { maxRejections: 5 },
    stall: { ...DEFAULTS.stall, max: 8 },
    measure: { steps: 20 },
    reflection: { every: 10, naive: false },
    steps: { max: 150 },
    toolCalls: { max: 500, perReply: 20 },
    tokens: { ...DEFAULTS.tokens, max: 10_000_000 },
    cost: { ...DEFAULTS.cost, maxUsd: 10 },
    deadline: { maxSeconds: 3600 },
    maxOutputTokens: 8192,
  },
  "loops-only": without(withoutBudgets(balanced), ["reflection"]),
} satisfies Record<string, Policy>;

export type PresetName = keyof typeof PRESETS;
export const PRESET_NAMES = Object.keys(PRESETS) as PresetName[];

/** A policy with the preset that it started from. */
export interface PolicyChoice {
  preset: PresetName;
  policy: Policy;
}

export function isPresetName(name: unknown): name is PresetName {
  return PRESET_NAMES.some((preset) => preset === name);
}

export function choosePreset(name: string): PolicyChoice {
  if (isPresetName(name)) return { preset: name, policy: PRESETS[name] };
  throw new InputError(`There is no preset "${name}". The presets are ${PRESET_NAMES.join(", ")}.`);
}
