import type { JsonObject } from "../run/json.ts";
import type { Guard } from "./guard.ts";
import { POLICY_GUARDS } from "./guards.ts";
import type { ToolRules } from "./tool-rules.ts";

type PolicyGuard = (typeof POLICY_GUARDS)[number];

export type GuardKey = PolicyGuard["key"];

export type Settings = {
  [One in PolicyGuard as One["key"]]: { [Name in keyof One["settings"]]: ValueOf<One["settings"][Name]> };
};

type ValueOf<One> = One extends { byDefault: infer Value } ? Value : never;

/** A guard is off where it has `false` in place of its settings. */
export type Policy = { [Key in GuardKey]: Settings[Key] | false } & {
  maxOutputTokens: number;
  tools: ToolRules["tools"];
};

export const GUARD_KEYS = POLICY_GUARDS.map(({ key }) => key);

/** A guard's descriptor, with its settings typed loosely, for code that treats all guards alike. */
export const GUARD_OF = Object.fromEntries(
  POLICY_GUARDS.map((guard) => [guard.key, guard]),
) as unknown as Record<GuardKey, Guard<GuardKey, JsonObject>>;

/** What a guard gets when it is switched on with no settings of its own. */
export const DEFAULTS = Object.fromEntries(
  GUARD_KEYS.map((key) => {
    const settings = Object.entries(GUARD_OF[key].settings);
    return [key, Object.fromEntries(settings.map(([name, { byDefault }]) => [name, byDefault]))];
  }),
) as Settings;

export function isGuardKey(key: string): key is GuardKey {
  return Object.hasOwn(GUARD_OF, key);
}

/** The most that a run can cost. A budget that is checked after each call, or for each turn, can be passed. */
export function runCeilingUsdOf({ cost }: Policy): number {
  return cost && cost.check === "before" && cost.per === "run" ? cost.maxUsd : Infinity;
}
