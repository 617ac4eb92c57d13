/** What people call each guard and setting, on screen and in reports. JSON, CSV and policy files use the keys. */
import { asText, isObject, type Json } from "../run/json.ts";
import type { PromptSwitches } from "../run/run.ts";
import { findGuard } from "./guards.ts";
import { GUARD_OF, isGuardKey } from "./policy.ts";
import { isPresetName, type PresetName } from "./presets.ts";
import { inFull } from "./setting.ts";
import type { ToolRule } from "./tool-rules.ts";

export const RULE_LABELS: Record<keyof ToolRule, string> = {
  kind: "Kind",
  identifiedBy: "Identified by",
  maxCalls: "Most calls",
  exempt: "Exempt from the loop guards",
  approval: "Needs approval",
  answer: "Takes the answer",
};

export const SWITCH_LABELS: Record<keyof PromptSwitches, string> = {
  defineDone: "Say what done means",
  stateLimits: "Tell it its limits",
  allowPartial: "Allow a partial answer",
};

export const PRESET_LABELS: Record<PresetName, string> = {
  unguarded: "Unguarded",
  classic: "Classic",
  balanced: "Balanced",
  coding: "Coding",
  "loops-only": "Loops only",
};

export function presetLabel(preset: string): string {
  return isPresetName(preset) ? PRESET_LABELS[preset] : preset;
}

/** An unknown guard, such as one in a file from a later release, is shown by its key. */
export function guardLabel(guard: string): string {
  return findGuard(guard)?.label ?? guard;
}

/** A setting's keys in a policy file, such as `["steps", "max"]` or `["tools", "get_report", "kind"]`. */
export type SettingPath = readonly string[];

/** Such as "Step limit", "Call limit: most calls in one reply" or "get_report: kind". */
export function settingLabel([section = "", key, rule = ""]: SettingPath): string {
  if (section === "maxOutputTokens") return "Most tokens in one reply";
  if (section === "tools") return `${key}: ${ruleLabel(rule).toLowerCase()}`;
  const label = guardLabel(section);
  if (key === undefined || key === findGuard(section)?.main?.key) return label;
  const setting = isGuardKey(section) ? GUARD_OF[section].settings[key] : undefined;
  return `${label}: ${setting?.label?.toLowerCase() ?? key}`;
}

function ruleLabel(rule: string): string {
  return Object.entries(RULE_LABELS).find(([key]) => key === rule)?.[1] ?? rule;
}

/** Such as "$0.075", "3 strikes" or "off". A guard's settings as a whole read "on". */
export function formatSetting([section = "", key]: SettingPath, value: Json): string {
  if (typeof value === "boolean" || isObject(value)) return value ? "on" : "off";
  if (typeof value !== "number") return asText(value);
  const main = findGuard(section)?.main;
  return main && main.key === key ? main.format(value) : inFull(value);
}

/** From "steps.max". A tool's name may hold dots of its own. */
export function pathOf(dotted: string): SettingPath {
  return /^(tools)\.(.*)\.(\w+)$/s.exec(dotted)?.slice(1) ?? dotted.split(".");
}
