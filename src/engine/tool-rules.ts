/** What a policy says about single tools. */
import * as z from "zod";
import { toolKind, type ToolSpec } from "../run/values.ts";
import { flagSchema, oneOfSchema, wholeSchema } from "./setting.ts";

const NAMES = 'a list of argument names, such as ["path"]';

export const toolRule = z
  .strictObject({
    kind: oneOfSchema(toolKind.options),
    /** The arguments that say whether two calls are the same. The others are ignored. */
    identifiedBy: z
      .array(z.string({ error: "the name of an argument" }), { error: NAMES })
      .min(1, { error: NAMES }),
    maxCalls: wholeSchema(0),
    /** The loop guards leave its calls alone. */
    exempt: flagSchema,
    approval: flagSchema,
    /** The client takes its answer through this tool, so `watch` may force a call to it after a stop. */
    answer: flagSchema,
  })
  .partial();

export type ToolRule = z.infer<typeof toolRule>;

export interface ToolRules {
  tools: Record<string, ToolRule>;
}

/** Models choose tool names, and "constructor" must not find a rule. */
export function ruleFor({ tools }: ToolRules, tool: string): ToolRule | undefined {
  return Object.hasOwn(tools, tool) ? tools[tool] : undefined;
}

/** The tools whose kinds a policy sets. A run records them, so that a replay under another policy judges them alike. */
export function ruledToolsOf({ tools }: ToolRules): ToolSpec[] {
  return Object.entries(tools).flatMap(([name, { kind }]) =>
    kind ? [{ name, kind, description: "", parameters: {} }] : [],
  );
}

/** Only the rules that say how calls are read. Two policies that agree in these give the same observations. */
export function kindsOf({ tools }: ToolRules): ToolRules {
  const rules = Object.entries(tools).flatMap(([name, { kind, identifiedBy }]) =>
    (kind ?? identifiedBy) ? [[name, { ...(kind && { kind }), ...(identifiedBy && { identifiedBy }) }]] : [],
  );
  return { tools: Object.fromEntries(rules) };
}

/** Equal where two policies read a tool's calls alike. */
export function readingOf(rules: ToolRules, tool: string): string {
  const { kind, identifiedBy } = ruleFor(rules, tool) ?? {};
  return JSON.stringify([kind, identifiedBy]);
}
