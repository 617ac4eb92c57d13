import { findGuard } from "../../engine/guards.ts";
import { formatSetting, settingLabel } from "../../engine/names.ts";
import { DEFAULTS, type Policy } from "../../engine/policy.ts";
import { isObject, type Json, type JsonObject } from "../../run/json.ts";

/** One setting that differs between two policies. */
export interface Change {
  /** Its keys in a policy file, such as `["steps", "max"]` or `["tools", "get_report", "kind"]`. */
  path: string[];
  /** `false` where its guard is off, and `null` where a tool has no such rule. */
  from: Json;
  to: Json;
}

export function changesBetween(before: Policy, after: Policy): Change[] {
  return changesAt([], before, after);
}

function changesAt(path: string[], from: Json, to: Json): Change[] {
  if (!isObject(to)) return from === to ? [] : [{ path, from, to }];
  const inner = (key: string) =>
    (isObject(from) ? (Object.hasOwn(from, key) ? from[key] : null) : from) ?? null;
  return Object.entries(to).flatMap(([key, value]) => changesAt([...path, key], inner(key), value));
}

/** Such as "25 → 55" or "on → off". */
export function describeChange({ path, from, to }: Change): string {
  return (from === null ? [to] : [from, to]).map((value) => formatSetting(path, value)).join(" → ");
}

/** The changes by name. A guard that is switched on gets one row, and more only for settings that are not its defaults. */
export function nameChanges(changes: readonly Change[]): { name: string; change: string }[] {
  return changes.flatMap((change) => {
    const { path, from, to } = change;
    const [section = "", key = ""] = path;
    const defaults: Record<string, JsonObject | undefined> = DEFAULTS;
    const usual = defaults[section]?.[key];
    const comesWithGuard = from === false && usual !== undefined && key !== findGuard(section)?.main?.key;
    if (comesWithGuard && to === usual) return [];
    return [
      {
        name: settingLabel(path),
        change: describeChange(comesWithGuard ? { path, from: usual, to } : change),
      },
    ];
  });
}
