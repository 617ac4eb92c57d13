import { InputError } from "../run/input-error.ts";
import { SECTION_NAMES, type Policy, type SectionName, type Settings } from "./policy.ts";

/** What a section gets when it is switched on with no settings of its own. */
export const DEFAULTS: Settings = {
  completion: { maxRejections: 3 },
  permissions: {},
  sendOnce: {},
  reconcile: {},
  duplicate: { window: 20, strikes: 3, naive: false },
  similar: { threshold: 0.6 },
  cycle: { laps: 2 },
  errors: { max: 5, maxPassing: 7, maxAfterChanges: 6 },
  stall: { max: 5, pollPatience: 30 },
  textLoop: { replies: 5, inReply: 10 },
  delegation: { maxDepth: 5 },
  measure: { steps: 6 },
  reflection: { every: 3, naive: false },
  steps: { max: 25 },
  toolCalls: { max: 100, perReply: 20 },
  tokens: { max: 400_000, check: "before", per: "run" },
  cost: { maxUsd: 1, check: "before", per: "run" },
  deadline: { maxSeconds: 600 },
  daily: { maxUsd: 5 },
  retries: { max: 3 },
  forcedAnswer: {},
};

function without(policy: Policy, names: readonly SectionName[]): Policy {
  return { ...policy, ...Object.fromEntries(names.map((name) => [name, false])) };
}

export const BUDGET_NAMES = ["steps", "toolCalls", "tokens", "cost", "deadline"] as const;

export function withoutBudgets(policy: Policy): Policy {
  return without(policy, BUDGET_NAMES);
}

const balanced: Policy = { ...DEFAULTS, maxOutputTokens: 2048, tools: {} };
const unguarded = { ...without(balanced, SECTION_NAMES), daily: DEFAULTS.daily };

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
