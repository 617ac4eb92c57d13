import * as z from "zod";
import { toolKind, type ToolSpec } from "../run/values.ts";

function whole(min: number) {
  const error = `a whole number of ${min} or more`;
  return z.int({ error }).min(min, { error });
}

function above(min: number) {
  const error = `a number above ${min}`;
  return z.number({ error }).gt(min, { error });
}

function oneOf<const Options extends readonly string[]>(options: Options) {
  return z.enum(options, { error: `one of ${options.map((option) => `"${option}"`).join(", ")}` });
}

const flag = z.boolean({ error: "true or false" });
const share = z.number({ error: "a number from 0 to 1" }).min(0).max(1);
const ceiling = { check: oneOf(["before", "after"]), per: oneOf(["run", "turn"]) };

/** The settings of everything that a policy can switch on and off. `docs/guards.md` explains each. */
export const SECTIONS = {
  completion: z.strictObject({ maxRejections: whole(1) }),
  permissions: z.strictObject({}),
  sendOnce: z.strictObject({}),
  reconcile: z.strictObject({}),
  duplicate: z.strictObject({ window: whole(1), strikes: whole(1), naive: flag }),
  similar: z.strictObject({ threshold: share }),
  cycle: z.strictObject({ laps: whole(2) }),
  errors: z.strictObject({ max: whole(2), maxPassing: whole(2), maxAfterChanges: whole(2) }),
  stall: z.strictObject({ max: whole(2), pollPatience: whole(1) }),
  textLoop: z.strictObject({ replies: whole(2), inReply: whole(2) }),
  delegation: z.strictObject({ maxDepth: whole(1) }),
  measure: z.strictObject({ steps: whole(1) }),
  reflection: z.strictObject({ every: whole(1), naive: flag }),
  steps: z.strictObject({ max: whole(1) }),
  toolCalls: z.strictObject({ max: whole(1), perReply: whole(1) }),
  tokens: z.strictObject({ max: whole(1), ...ceiling }),
  cost: z.strictObject({ maxUsd: above(0), ...ceiling }),
  deadline: z.strictObject({ maxSeconds: above(0) }),
  daily: z.strictObject({ maxUsd: above(0) }),
  retries: z.strictObject({ max: whole(1) }),
  forcedAnswer: z.strictObject({}),
};

export const toolRule = z
  .strictObject({
    kind: oneOf(toolKind.options),
    maxCalls: whole(0),
    /** The loop guards leave its calls alone. */
    exempt: flag,
    approval: flag,
    /** The client takes its answer through this tool, so `watch` may force a call to it after a stop. */
    answer: flag,
  })
  .partial();

export const maxOutputTokens = whole(16);

export type SectionName = keyof typeof SECTIONS;
export type Settings = { [Name in SectionName]: z.infer<(typeof SECTIONS)[Name]> };
export type ToolRule = z.infer<typeof toolRule>;

export type Policy = { [Name in SectionName]: Settings[Name] | false } & {
  maxOutputTokens: number;
  tools: Record<string, ToolRule>;
};

export const SECTION_NAMES = Object.keys(SECTIONS) as SectionName[];

/** Models choose tool names, and "constructor" must not find a rule. */
export function ruleFor({ tools }: Pick<Policy, "tools">, tool: string): ToolRule | undefined {
  return Object.hasOwn(tools, tool) ? tools[tool] : undefined;
}

/** The tools whose kinds a policy sets. A run records them, so that a replay under another policy judges them alike. */
export function ruledToolsOf({ tools }: Policy): ToolSpec[] {
  return Object.entries(tools).flatMap(([name, { kind }]) =>
    kind ? [{ name, kind, description: "", parameters: {} }] : [],
  );
}

/** All of a policy that observations depend on. */
export function kindsOf({ tools }: Policy): Pick<Policy, "tools"> {
  return {
    tools: Object.fromEntries(
      Object.entries(tools).flatMap(([tool, { kind }]) => (kind ? [[tool, { kind }]] : [])),
    ),
  };
}
