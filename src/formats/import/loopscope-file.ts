import * as z from "zod";
import { ownScenario } from "../../scenarios/own/own-scenario.ts";
import { InputError } from "../../trace/input-error.ts";
import { isObject } from "../../trace/json.ts";
import { runSchema } from "../../trace/run.ts";
import { LOOPSCOPE_FORMAT, type LoopscopeFile } from "../export/loopscope.ts";

const contents = z.object({
  version: z.literal(LOOPSCOPE_FORMAT.version),
  runs: z.array(runSchema).default([]),
  scenarios: z.array(ownScenario).default([]),
});

export function parseLoopscopeFile(value: unknown): Required<LoopscopeFile> {
  if (!isObject(value) || value.format !== LOOPSCOPE_FORMAT.format) {
    throw new InputError("This is not a whole Loopscope file. Export it again.");
  }
  if (typeof value.version === "number" && value.version > LOOPSCOPE_FORMAT.version) {
    throw new InputError(
      `This file is version ${value.version}, and this Loopscope reads up to ${LOOPSCOPE_FORMAT.version}. Update Loopscope.`,
    );
  }
  const { data, error } = contents.safeParse(value);
  if (data) return data;
  throw new InputError(
    `This Loopscope file is damaged at ${error.issues[0]?.path.join(".")}: ${error.issues[0]?.message}.`,
  );
}
