/** A policy file is a preset and the settings that differ from it. */
import * as z from "zod";
import { InputError } from "../run/input-error.ts";
import { isObject, type Json, type JsonObject } from "../run/json.ts";
import type { Run } from "../run/run.ts";
import { clip, messageOf } from "../run/words.ts";
import type { Guard } from "./guard.ts";
import { DEFAULTS, GUARD_KEYS, GUARD_OF, type GuardKey } from "./policy.ts";
import { choosePreset, isPresetName, PRESET_NAMES, PRESETS, type PolicyChoice } from "./presets.ts";
import { wholeSchema } from "./setting.ts";
import { toolRule } from "./tool-rules.ts";

const POLICY_VERSION = 1;
const FILE_KEYS = ["version", "extends", ...GUARD_KEYS, "maxOutputTokens", "tools"];

export function parsePolicyText(text: string): PolicyChoice {
  let file: unknown;
  try {
    file = JSON.parse(text);
  } catch (error) {
    throw new InputError(`The policy is not valid JSON: ${messageOf(error)}.`);
  }
  return parsePolicy(file);
}

export function parsePolicy(file: unknown): PolicyChoice {
  if (!isObject(file)) throw wrong("A policy", 'an object, such as { "extends": "balanced" }', file);
  const { version = POLICY_VERSION, extends: preset = "balanced", tools = {} } = file;
  if (typeof version === "number" && version > POLICY_VERSION) {
    throw new InputError(
      `This policy is version ${version}, and this Loopscope reads up to ${POLICY_VERSION}. Update Loopscope.`,
    );
  }
  if (version !== POLICY_VERSION) throw wrong("version", String(POLICY_VERSION), version);
  if (!isPresetName(preset)) throw wrong("extends", `one of ${PRESET_NAMES.join(", ")}`, preset);
  if (!isObject(tools)) throw wrong("tools", "an object with a rule for each tool name", tools);
  rejectUnknownKeys(file, FILE_KEYS, "");

  const base = PRESETS[preset];
  const sections = GUARD_KEYS.map((name) => [name, parseSection(name, file[name], base[name])]);
  const rules = Object.entries(tools).map(([tool, rule]) => [
    tool,
    parseObject(toolRule, rule, `tools.${tool}`),
  ]);
  const policy = {
    ...Object.fromEntries(sections),
    maxOutputTokens: parseValue(
      wholeSchema(16),
      file.maxOutputTokens ?? base.maxOutputTokens,
      "maxOutputTokens",
    ),
    tools: Object.fromEntries(rules),
  };
  return { preset, policy };
}

/**
 * Reads a policy that was written out in full, as a run stores it. A guard that it does not name did not exist
 * then, so that guard is off even where the preset has it.
 */
export function parseWholePolicy({ preset, policy }: { preset: string; policy: object }): PolicyChoice {
  const allOff = Object.fromEntries(GUARD_KEYS.map((name) => [name, false]));
  return parsePolicy({ ...allOff, ...policy, extends: preset });
}

function parseSection(name: GuardKey, given: Json | undefined, inherited: JsonObject | false) {
  if (given === undefined) return inherited;
  if (given === false) return false;
  const start = inherited || DEFAULTS[name];
  if (given === true) return start;
  if (!isObject(given)) throw wrong(name, `false, or settings such as ${JSON.stringify(start)}`, given);
  return parseObject(schemaOf(GUARD_OF[name]), { ...start, ...given }, name);
}

function schemaOf({ settings }: Guard<GuardKey, JsonObject>) {
  return z.strictObject(
    Object.fromEntries(Object.entries(settings).map(([name, { schema }]) => [name, schema])),
  );
}

function parseObject(schema: z.ZodObject, given: Json, field: string) {
  const keys = Object.keys(schema.shape);
  if (!isObject(given)) throw wrong(field, `an object with any of ${keys.join(", ")}`, given);
  rejectUnknownKeys(given, keys, `${field}.`);
  return parseValue(schema, given, field);
}

function parseValue<Value>(schema: z.ZodType<Value>, given: Json, field: string): Value {
  const { data, error } = schema.safeParse(given, { reportInput: true });
  const issue = error?.issues[0];
  if (issue) throw wrong([field, ...issue.path].join("."), issue.message, issue.input);
  return data as Value;
}

function rejectUnknownKeys(given: JsonObject, allowed: string[], prefix: string): void {
  const unknown = Object.keys(given).find((key) => !allowed.includes(key));
  if (unknown === undefined) return;
  throw new InputError(
    `${prefix}${unknown} is not a setting. Allowed here: ${allowed.join(", ") || "none"}.`,
  );
}

function wrong(field: string, allowed: string, given: unknown): InputError {
  return new InputError(`${field} must be ${allowed}, not ${clip(JSON.stringify(given) ?? "nothing", 60)}.`);
}

/** The shortest file that `parsePolicy` reads as this policy. */
export function toPolicyFile({ preset, policy }: PolicyChoice): JsonObject {
  const base = PRESETS[preset];
  const file: JsonObject = { version: POLICY_VERSION, extends: preset };
  for (const name of GUARD_KEYS) {
    const settings = policy[name];
    if (!settings) {
      if (base[name]) file[name] = false;
      continue;
    }
    const start: JsonObject = base[name] || DEFAULTS[name];
    const changed = Object.entries(settings).filter(([key, value]) => value !== start[key]);
    if (changed.length > 0 || !base[name]) file[name] = Object.fromEntries(changed);
  }
  if (policy.maxOutputTokens !== base.maxOutputTokens) file.maxOutputTokens = policy.maxOutputTokens;
  if (Object.keys(policy.tools).length > 0) file.tools = policy.tools;
  return file;
}

export function toPolicyText(choice: PolicyChoice): string {
  return `${JSON.stringify(toPolicyFile(choice), null, 2)}\n`;
}

/** Each setting that differs from the preset, by path: `{ "steps.max": 40, reflection: false }`. */
export function changesOf(choice: PolicyChoice): JsonObject {
  const { version: _version, extends: _preset, ...changed } = toPolicyFile(choice);
  return Object.fromEntries(Object.entries(changed).flatMap(([key, value]) => flatten(key, value)));
}

function flatten(path: string, value: Json): [string, Json][] {
  if (!isObject(value)) return [[path, value]];
  const entries = Object.entries(value).flatMap(([key, inner]) => flatten(`${path}.${key}`, inner));
  return entries.length > 0 ? entries : [[path, true]];
}

/** The policy that a run was made under. Only Loopscope's own loop stores one as a setting. */
export function choiceOf({ settings }: Pick<Run, "settings">): PolicyChoice {
  return settings ? parseWholePolicy(settings) : choosePreset("unguarded");
}
