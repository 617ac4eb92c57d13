/** A run's settings in words, and where those of several runs differ. */
import { stringify } from "safe-stable-stringify";
import { findGuard, POLICY_GUARDS } from "../engine/guards.ts";
import {
  formatSetting,
  pathOf,
  presetLabel,
  settingLabel,
  SWITCH_LABELS,
  type SettingPath,
} from "../engine/names.ts";
import { BUDGET_KEYS } from "../engine/presets.ts";
import { eventsOf } from "../run/events.ts";
import { isObject, type Json, type JsonObject } from "../run/json.ts";
import { Pairing } from "../run/pairing.ts";
import { promptSwitches, type Run } from "../run/run.ts";
import { clip, sharedChars } from "../run/words.ts";

export interface ComparedSetting {
  name: string;
  /** One for each run; `null` where it does not record this. */
  values: (string | null)[];
  /** It says what was run, or is a budget. Two presets differ in too much else to show it all at first. */
  isMain: boolean;
}

/** Each setting on which the runs disagree, the main ones first. */
export function differingSettings(runs: readonly Run[]): ComparedSetting[] {
  return [
    ...setUpOf(runs),
    ...toolsOf(runs),
    ...policySettingsOf(runs.map(({ settings }) => settings?.policy)),
  ]
    .filter(({ values }) => differ(values))
    .map((setting) => ({ ...setting, values: excerpts(setting.values) }))
    .toSorted((a, b) => Number(b.isMain) - Number(a.isMain));
}

export function differingPolicies(policies: JsonObject[]): ComparedSetting[] {
  return policySettingsOf(policies).filter(({ values }) => differ(values));
}

const EXCERPT = { before: 40, length: 160 };

/** Long texts are cut to where they begin to differ. */
function excerpts(values: (string | null)[]): (string | null)[] {
  const [first = "", ...others] = values.filter((value) => value !== null);
  const isLong = [first, ...others].some(({ length }) => length > EXCERPT.length);
  const shared = Math.min(...others.map((other) => (other === first ? Infinity : sharedChars(first, other))));
  const start = isLong ? Math.max(0, shared - EXCERPT.before) : 0;
  return values.map((value) => value && `${start > 0 ? "…" : ""}${clip(value.slice(start), EXCERPT.length)}`);
}

/** What each tool is said to do, and what it gave for the first call that the runs share and that it answered differently. */
function toolsOf(runs: readonly Run[]): ComparedSetting[] {
  const specs = runs.map(
    ({ events }) =>
      new Map(
        eventsOf(events, "leg-started").flatMap(({ tools }) =>
          tools.map(({ name, description }) => [name, description]),
        ),
      ),
  );
  const replies = runs.map(({ events }) => {
    const ran = Pairing.of(events)
      .calls.filter(({ result }) => result?.status !== "refused")
      .toReversed();
    return new Map(
      ran.map(({ request, result }) => [
        stringify([request.tool, request.args]),
        { tool: request.tool, text: result?.text ?? null },
      ]),
    );
  });
  const changed = [...(replies[0] ?? [])]
    .map(([asked, { tool }]) => ({
      name: `Reply of ${tool}`,
      values: replies.map((one) => one.get(asked)?.text ?? null),
      isMain: true,
    }))
    .filter(({ values }) => differ(values));
  return [
    ...[...(specs[0]?.keys() ?? [])].map((name) => ({
      name: `Description of ${name}`,
      values: specs.map((one) => one.get(name) || null),
      isMain: true,
    })),
    ...new Map(changed.map((setting) => [setting.name, setting])).values(),
  ];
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
      Prompt: leg?.system,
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

/** One of a run's `changes`, such as "Step limit: 10" for `steps.max`. */
export function describeSetting(dottedPath: string, value: Json): string {
  const path = pathOf(dottedPath);
  return `${settingLabel(path)}: ${formatSetting(path, value)}`;
}
