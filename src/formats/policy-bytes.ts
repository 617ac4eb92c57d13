import { parsePolicyText } from "../engine/policy-file.ts";
import type { PolicyChoice } from "../engine/presets.ts";
import { InputError } from "../run/input-error.ts";
import { messageOf } from "../run/words.ts";
import { decodeText } from "./text.ts";

export function readPolicyFile(name: string, bytes: Uint8Array): PolicyChoice {
  try {
    return parsePolicyText(decodeText(bytes));
  } catch (error) {
    throw new InputError(`${name}: ${messageOf(error)}`);
  }
}
