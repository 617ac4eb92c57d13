import { GUARD_KEYS, type Policy, type GuardKey } from "../../engine/policy.ts";

export type Language = "typescript" | "python";

export interface CodeTarget {
  name: string;
  language: Language;
  /** What it expresses besides the limits that every target does. */
  alsoExpresses: GuardKey[];
  write(policy: Policy): CodeLine[];
}

/** `false` stands for a line that the policy does not call for. */
export type CodeLine = string | false | CodeLine[];

export function flatten(line: CodeLine): string[] {
  if (line === false) return [];
  return typeof line === "string" ? [line] : line.flatMap(flatten);
}

const ALWAYS_EXPRESSED: GuardKey[] = ["permissions", "steps", "toolCalls", "tokens", "deadline", "retries"];

/** The guards that are on and that the code leaves out, or has only in part. It holds no text of a user's. */
export function unexpressedBy({ alsoExpresses }: CodeTarget, policy: Policy): string[] {
  return GUARD_KEYS.flatMap((name) => {
    const settings = policy[name];
    if (!settings) return [];
    if (!ALWAYS_EXPRESSED.includes(name) && !alsoExpresses.includes(name)) return [name];
    if (name === "retries") return ["retries (of tool calls)"];
    return "check" in settings && settings.check === "before" ? [`${name} (checked before a call)`] : [];
  });
}

export function toolLimitsOf({ tools }: Policy) {
  const rules = Object.entries(tools);
  return {
    maxCalls: rules.flatMap(([tool, { maxCalls }]) => (maxCalls === undefined ? [] : [{ tool, maxCalls }])),
    needApproval: rules.flatMap(([tool, { approval }]) => (approval ? [tool] : [])),
  };
}

/** Quotes, backslashes, and whatever could end a line, hide text or turn its direction. */
const UNSAFE = /["\\\p{C}\p{Zl}\p{Zp}]/gu;

/** A user's text as a string literal, which is the only way that it may enter the code. */
export function literal(text: string, language: Language): string {
  const escaped = text.replace(UNSAFE, (character) => {
    if (character === '"' || character === "\\") return `\\${character}`;
    const hex = (character.codePointAt(0) ?? 0).toString(16);
    return language === "python" ? `\\U${hex.padStart(8, "0")}` : `\\u{${hex}}`;
  });
  return `"${escaped}"`;
}
