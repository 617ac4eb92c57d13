import { readFile } from "node:fs/promises";
import { Option } from "commander";
import { choosePreset, isPresetName, PRESET_NAMES, type PolicyChoice } from "../engine/presets.ts";
import { readPolicyFile } from "../formats/policy-bytes.ts";
import { InputError } from "../run/input-error.ts";
import { messageOf } from "../run/words.ts";

export function policyOption(): Option {
  return new Option("--policy <P>", `a policy file, or one of ${PRESET_NAMES.join(", ")}`).default(
    "balanced",
  );
}

/** The file that `--policy` names, if it names one. */
export function policyFiles(given: string): string[] {
  return isPresetName(given) ? [] : [given];
}

export async function loadPolicy(given: string): Promise<PolicyChoice> {
  if (isPresetName(given)) return choosePreset(given);
  return readPolicyFile(given, await readPolicyBytes(given));
}

export function readPolicyBytes(given: string): Promise<Uint8Array> {
  return readFile(given).catch((error: unknown) => {
    throw new InputError(
      `--policy must be a policy file or one of ${PRESET_NAMES.join(", ")}. ${messageOf(error)}`,
    );
  });
}
