/** What a policy says about single tools. */
import * as z from "zod";
import { toolKind, type ToolSpec } from "../run/values.ts";
import { flagSchema, oneOfSchema, wholeSchema } from "./setting.ts";

export const toolRule = z
  .strictObject({
    kind: oneOfSchema(toolKind.options),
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

/** Only the tools' kinds. Two policies with the same kinds give the same observations. */
export function kindsOf(rules: ToolRules): ToolRules {
  return { tools: Object.fromEntries(ruledToolsOf(rules).map(({ name, kind }) => [name, { kind }])) };
}
