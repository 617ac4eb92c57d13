/** An experiment runs a baseline and some variants many times each. It keeps a copy of all that it runs. */
import * as z from "zod";
import { runEvent } from "../../run/events.ts";
import { promptSwitches } from "../../run/run.ts";
import { jsonObject, sampling } from "../../run/values.ts";
import { clip } from "../../run/words.ts";
import { ownScenario } from "../scenarios/own/own-scenario.ts";

const variant = z.object({
  name: z.string(),
  /** A paragraph for the end of the system prompt. */
  addPrompt: z.string().optional(),
  /** In place of the baseline's system prompt, and of its switches. */
  instructions: z.string().optional(),
  switches: promptSwitches.optional(),
  /** What this tool gives for every call, the one at the start included. By default, a call that failed still fails. */
  toolResult: z
    .object({ tool: z.string(), text: z.string(), status: z.enum(["ok", "error"]).optional() })
    .optional(),
  /** A policy file, in place of the baseline's. */
  policy: jsonObject.optional(),
  /** Guards' settings, on top of the baseline's policy. */
  limits: z.record(z.string(), jsonObject).optional(),
  model: z.object({ name: z.string().optional(), ...sampling.shape }).optional(),
});
export type Variant = z.infer<typeof variant>;

const start = z.object({
  /** The id of a built-in scenario, or a copy of any other. */
  scenario: z.union([z.string(), ownScenario]),
  request: z.string().optional(),
  instructions: z.string().optional(),
  switches: promptSwitches.optional(),
  /** The run that it starts in, with its history through that call. */
  from: z
    .object({ runId: z.string(), title: z.string(), call: z.int(), events: z.array(runEvent) })
    .optional(),
});
export type Start = z.infer<typeof start>;

export const experiment = z.object({
  version: z.literal(1),
  id: z.string(),
  /** Also the collection that its runs are filed in. */
  name: z.string(),
  start,
  /** The baseline's policy file. Without one it has no loop guards. */
  policy: jsonObject.optional(),
  /** The baseline comes first. */
  variants: z.array(variant).min(1),
  runsEach: z.int().positive(),
  seed: z.int(),
  /** The baseline's model. */
  model: z.object({ name: z.string(), ...sampling.shape }),
});
export type Experiment = z.infer<typeof experiment>;

export const BASELINE: Variant = { name: "No change" };

export function nameOfVariant({ addPrompt, toolResult, model, policy }: Omit<Variant, "name">): string {
  if (addPrompt !== undefined) return `Prompt: ${clip(addPrompt, 40)}`;
  if (toolResult) return `${toolResult.tool}: ${clip(toolResult.text, 40)}`;
  if (!model) return policy ? "Another policy" : "Prompt: rewritten";
  const { name, temperature, effort } = model;
  const parts = [
    name,
    temperature !== undefined && `temperature ${temperature}`,
    effort && `${effort} effort`,
  ];
  return `Model: ${parts.filter(Boolean).join(", ")}`;
}

export function nameFor(title: string, now = new Date()): string {
  const time = now.toLocaleString("sv", { dateStyle: "short", timeStyle: "short" });
  return `${clip(title, 60)}, ${time}`;
}

export const SIMULATED_REACTS =
  "A simulated agent follows a script. It reacts to guards and to the prompt's three switches, and to no other words. Each run takes the next seed, which changes little.";

/** Runs are filed under their variant's name, so no two may share one. */
export function withOwnNames(variants: readonly Variant[]): Variant[] {
  const taken: string[] = [];
  return variants.map((one) => {
    taken.push(freeName(one.name, taken));
    return { ...one, name: taken.at(-1) ?? "" };
  });
}

export function freeName(name: string, taken: readonly string[]): string {
  let free = name;
  for (let number = 2; taken.includes(free); number++) free = `${name} (${number})`;
  return free;
}
