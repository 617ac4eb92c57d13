/** A run's settings in words, and where those of several runs differ. */
import { findGuard, POLICY_GUARDS } from "../engine/guards.ts";
import {
  formatSetting,
  presetLabel,
  settingLabel,
  SWITCH_LABELS,
  type SettingPath,
} from "../engine/names.ts";
import { BUDGET_KEYS } from "../engine/presets.ts";
import { isObject, type Json, type JsonObject } from "../run/json.ts";
import { promptSwitches, type Run } from "../run/run.ts";
import { clip } from "../run/words.ts";

export interface ComparedSetting {
  name: string;
  /** One for each run; `null` where it does not record this. */
  values: (string | null)[];
  /** It says what was run, or is a budget. Two presets differ in too much else to show it all at first. */
  isMain: boolean;
}

/** Each setting on which the runs disagree, the main ones first. */
export function differingSettings(runs: readonly Run[]): ComparedSetting[] {
  return [...setUpOf(runs), ...policySettingsOf(runs.map(({ settings }) => settings?.policy))]
    .filter(({ values }) => differ(values))
    .map((setting) => ({ ...setting, values: setting.values.map((value) => value && clip(value, 160)) }))
    .toSorted((a, b) => Number(b.isMain) - Number(a.isMain));
}

function differ(values: readonly (string | null)[]): boolean {
  return new Set(values.filter((value) => value !== null)).size > 1;
}

function setUpOf(runs: readonly Run[]): ComparedSetting[] {
  const all = runs.map(({ settings, events }): Record<string, string | undefined> => {
    const leg = events.findLast((event) => event.type === "leg-started");
    const switches = promptSwitches
      .keyof()
      .options.map((name) => [SWITCH_LABELS[name], settings && formatSetting([], settings.switches[name])]);
    return {
      Scenario: settings?.scenario,
      Task: events.find((event) => event.type === "user-said")?.text,
      Model: leg?.model.name,
      Temperature: settings ? String(leg?.model.temperature ?? "not set") : undefined,
      "Reasoning effort": settings ? (leg?.model.effort ?? "not set") : undefined,
      Price: leg?.model.priceBasis || undefined,
      Prompt: settings ? (settings.instructions ?? "the scenario's") : leg?.system,
      ...Object.fromEntries(switches),
      Seed: settings?.seed.toString(),
      Preset: settings ? presetLabel(settings.preset) : undefined,
    };
  });
  return Object.keys(all[0] ?? {}).map((name) => ({
    name,
    values: all.map((one) => one[name] ?? null),
    isMain: true,
  }));
}

function policySettingsOf(policies: (JsonObject | undefined)[]): ComparedSetting[] {
  return pathsIn(policies).flatMap((path) => {
    const [section = "", key] = path;
    const values = policies.map((policy) => (policy ? settingIn(policy, path) : null));
    // That a guard is off is said once, in the row of its main setting.
    const isLesser = key !== undefined && section !== "tools" && key !== findGuard(section)?.main?.key;
    if (isLesser && !differ(values.filter((_, place) => policies[place]?.[section]))) return [];
    return [{ name: settingLabel(path), values, isMain: BUDGET_KEYS.some((name) => name === section) }];
  });
}

function pathsIn(policies: (JsonObject | undefined)[]): SettingPath[] {
  const keysAt = (path: SettingPath) => [
    ...new Set(
      policies
        .map((policy) => valueAt(policy, path))
        .flatMap((value) => (isObject(value) ? Object.keys(value) : [])),
    ),
  ];
  return [
    ...POLICY_GUARDS.flatMap(({ key: section, main, settings }) =>
      main ? Object.keys(settings).map((key) => [section, key]) : [[section]],
    ),
    ["maxOutputTokens"],
    ...keysAt(["tools"]).flatMap((tool) => keysAt(["tools", tool]).map((rule) => ["tools", tool, rule])),
  ];
}

/** Every setting of a guard that is off is `false`. */
function valueAt(from: Json | undefined, [key, ...rest]: SettingPath): Json | undefined {
  if (key === undefined || !isObject(from)) return from;
  return Object.hasOwn(from, key) ? valueAt(from[key], rest) : undefined;
}

function settingIn(policy: JsonObject, path: SettingPath): string {
  const value = valueAt(policy, path);
  return value === undefined ? "not set" : formatSetting(path, value);
}

/** One of a run's `changes`, such as "Step limit: 10" for `steps.max`. A tool's name may hold dots of its own. */
export function describeSetting(dottedPath: string, value: Json): string {
  const path = /^(tools)\.(.*)\.(\w+)$/s.exec(dottedPath)?.slice(1) ?? dottedPath.split(".");
  return `${settingLabel(path)}: ${formatSetting(path, value)}`;
}
