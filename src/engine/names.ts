import { asText, isObject, type Json } from "../run/json.ts";
/** What people call each guard and setting, on screen and in reports. JSON, CSV and policy files use the keys. */
import type { PromptSwitches } from "../run/run.ts";
import { formatDuration, formatTokens, plural } from "../run/words.ts";
import type { SectionName, Settings, ToolRule } from "./policy.ts";
import { isPresetName, type PresetName } from "./presets.ts";

export interface Names<Key extends string = string> {
  label: string;
  /**
   * The main setting, which is shown under the guard's own label. `format` never rounds, so different values look
   * different.
   */
  main?: { key: Key; format: (value: number) => string };
  fields: Record<Key, string>;
}

/** A section with no settings has no keys, though its type admits any string. */
type KeyOf<Name extends SectionName> = string extends keyof Settings[Name]
  ? never
  : keyof Settings[Name] & string;

const withAllDigits = (minimumFractionDigits: number) =>
  new Intl.NumberFormat("en-US", { minimumFractionDigits, maximumFractionDigits: 20 });
const [plain, withCents] = [withAllDigits(0), withAllDigits(2)];
const inFull = (value: number) => plain.format(value);
const dollars = (usd: number) => `$${withCents.format(usd)}`;
const tokens = (count: number) =>
  Number(count.toPrecision(3)) === count ? formatTokens(count) : inFull(count);
const duration = (seconds: number) =>
  Number.isInteger(seconds) ? formatDuration(seconds * 1000) : `${seconds} s`;
const counted = (noun: string) => (count: number) => plural(count, noun);
const CEILING_FIELDS = { check: "Checked before or after a call", per: "Counted for each run or turn" };

/** In the order in which they are shown. */
export const NAMES: Record<SectionName, Names> = {
  steps: { label: "Step limit", main: { key: "max", format: inFull }, fields: { max: "Most steps" } },
  cost: {
    label: "Cost budget",
    main: { key: "maxUsd", format: dollars },
    fields: { maxUsd: "Budget in dollars", ...CEILING_FIELDS },
  },
  duplicate: {
    label: "Duplicates",
    main: { key: "strikes", format: counted("strike") },
    fields: {
      strikes: "Strikes until it stops",
      window: "Calls remembered",
      naive: "Classic rule: ignore what changed",
    },
  },
  similar: {
    label: "Reworded calls",
    main: { key: "threshold", format: (share) => `${Number((share * 100).toPrecision(12))}% alike` },
    fields: { threshold: "Share of words in common, 0 to 1" },
  },
  reflection: {
    label: "Reflection",
    main: { key: "every", format: (steps) => `every ${steps}` },
    fields: { every: "Steps between reflections", naive: "Classic rule: compare the whole text" },
  },
  stall: {
    label: "No new evidence",
    main: { key: "max", format: counted("call") },
    fields: { max: "Calls until it stops", pollPatience: "Unchanged polls until it stops" },
  },
  cycle: {
    label: "Cycles",
    main: { key: "laps", format: counted("lap") },
    fields: { laps: "Laps until it stops" },
  },
  deadline: {
    label: "Deadline",
    main: { key: "maxSeconds", format: duration },
    fields: { maxSeconds: "Seconds" },
  },
  errors: {
    label: "Same error",
    main: { key: "max", format: counted("time") },
    fields: {
      max: "Errors until it stops",
      maxPassing: "Transient errors until it stops",
      maxAfterChanges: "Errors until it stops, with changes in between",
    },
  },
  textLoop: {
    label: "Repeated text",
    main: { key: "replies", format: (count) => `${count} replies` },
    fields: { replies: "Replies in a row with nothing new", inReply: "Repeats within one reply" },
  },
  delegation: {
    label: "Delegation depth",
    main: { key: "maxDepth", format: counted("level") },
    fields: { maxDepth: "Most levels of sub-agents" },
  },
  measure: {
    label: "Task's measure",
    main: { key: "steps", format: counted("step") },
    fields: { steps: "Steps without improvement" },
  },
  completion: {
    label: "Answer check",
    main: { key: "maxRejections", format: counted("rejection") },
    fields: { maxRejections: "Rejections until it stops" },
  },
  toolCalls: {
    label: "Call limit",
    main: { key: "max", format: inFull },
    fields: { max: "Most calls in a run", perReply: "Most calls in one reply" },
  },
  tokens: {
    label: "Token budget",
    main: { key: "max", format: tokens },
    fields: { max: "Most tokens", ...CEILING_FIELDS },
  },
  permissions: { label: "Permissions", fields: {} },
  sendOnce: { label: "Send once", fields: {} },
  reconcile: { label: "Reconcile", fields: {} },
  retries: { label: "Retries", main: { key: "max", format: inFull }, fields: { max: "Most retries" } },
  daily: {
    label: "Daily budget",
    main: { key: "maxUsd", format: dollars },
    fields: { maxUsd: "Dollars a day" },
  },
  forcedAnswer: { label: "Forced answer", fields: {} },
} satisfies { [Name in SectionName]: Names<KeyOf<Name>> };

/** These stop a run whatever its policy says, so they have no settings. */
const LAST_RESORT_LABELS = { fuse: "Fuse", context: "Context window" };

const GUARD_LABELS = new Map([
  ...Object.entries(NAMES).map(([guard, { label }]) => [guard, label] as const),
  ...Object.entries(LAST_RESORT_LABELS),
]);

export const RULE_LABELS: Record<keyof ToolRule, string> = {
  kind: "Kind",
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
  return GUARD_LABELS.get(guard) ?? guard;
}

/** A setting's keys in a policy file, such as `["steps", "max"]` or `["tools", "get_report", "kind"]`. */
export type SettingPath = readonly string[];

export function namesOf(section: string): Names | undefined {
  return Object.hasOwn(NAMES, section) ? NAMES[section as SectionName] : undefined;
}

/** Such as "Step limit", "Call limit: most calls in one reply" or "get_report: kind". */
export function settingLabel([section = "", key, rule = ""]: SettingPath): string {
  if (section === "maxOutputTokens") return "Most tokens in one reply";
  if (section === "tools") return `${key}: ${labelIn(RULE_LABELS, rule)}`;
  const { main, fields = {} } = namesOf(section) ?? {};
  const label = guardLabel(section);
  return key === undefined || key === main?.key ? label : `${label}: ${labelIn(fields, key)}`;
}

function labelIn(labels: Record<string, string>, key: string): string {
  return (Object.hasOwn(labels, key) && labels[key]?.toLowerCase()) || key;
}

/** Such as "$0.075", "3 strikes" or "off". A guard's settings as a whole read "on". */
export function formatSetting([section = "", key]: SettingPath, value: Json): string {
  if (typeof value === "boolean" || isObject(value)) return value ? "on" : "off";
  if (typeof value !== "number") return asText(value);
  const main = namesOf(section)?.main;
  return main && main.key === key ? main.format(value) : inFull(value);
}
