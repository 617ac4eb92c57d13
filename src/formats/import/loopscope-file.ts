import * as z from "zod";
import { experiment } from "../../course/experiments/experiment.ts";
import { ownScenario } from "../../course/scenarios/own/own-scenario.ts";
import { parsePolicy } from "../../engine/policy-file.ts";
import { InputError } from "../../run/input-error.ts";
import { isObject, type JsonObject } from "../../run/json.ts";
import { priceChoice } from "../../run/prices/price-choice.ts";
import { endOf, runSchema, upgradeHeader, type Run } from "../../run/run.ts";
import { jsonObject } from "../../run/values.ts";
import { clip, messageOf } from "../../run/words.ts";
import { LOOPSCOPE_FORMAT, type LoopscopeFile, type Restored } from "../export/loopscope.ts";

const rate = z.number().nonnegative();

export const loopscopeFile = z
  .object({
    format: z.literal(LOOPSCOPE_FORMAT.format),
    version: z.literal(LOOPSCOPE_FORMAT.version),
    runs: z.array(runSchema).default([]),
    policies: z.array(z.object({ name: z.string(), file: jsonObject })).default([]),
    scenarios: z.array(ownScenario).default([]),
    experiments: z.array(experiment).optional(),
    spending: z
      .object({
        dailyUsd: z.number().positive(),
        prices: z.record(z.string(), priceChoice),
        ownPrices: z
          .array(
            z.object({ model: z.string(), inputUsd: rate, outputUsd: rate, cacheReadUsd: rate.optional() }),
          )
          .optional(),
      })
      .optional(),
  })
  .meta({
    title: "Loopscope file",
    description: "Runs, saved policies, own scenarios, experiments, prices and the daily budget.",
  });

export function parseLoopscopeFile(value: unknown): Restored & { runs: Run[] } {
  if (!isObject(value) || value.format !== LOOPSCOPE_FORMAT.format) {
    throw new InputError("This is not a whole Loopscope file. Export it again.");
  }
  if (typeof value.version === "number" && value.version > LOOPSCOPE_FORMAT.version) {
    throw new InputError(
      `This file is version ${value.version}, and this Loopscope reads up to ${LOOPSCOPE_FORMAT.version}. Update Loopscope.`,
    );
  }
  const { data, error } = loopscopeFile.safeParse(value);
  if (!data) {
    throw new InputError(
      `This Loopscope file is damaged at ${error.issues[0]?.path.join(".")}: ${error.issues[0]?.message}.`,
    );
  }
  const { runs, policies, scenarios, experiments, spending } = data;
  for (const { name, file } of policies) requirePolicy(name, file);
  // Zod's copy drops a key named "__proto__", which a model is free to use in its arguments.
  const written = (value as LoopscopeFile).runs;
  return {
    runs: runs.map((run, place) => ({
      ...upgradeHeader(run, endOf(run.events) !== undefined),
      events: written?.[place]?.events ?? run.events,
    })),
    policies,
    scenarios,
    ...(experiments && { experiments }),
    ...(spending && { spending }),
  };
}

function requirePolicy(name: string, file: JsonObject): void {
  try {
    parsePolicy(file);
  } catch (error) {
    throw new InputError(`The policy "${clip(name, 60)}" in this file cannot be read. ${messageOf(error)}`);
  }
}
