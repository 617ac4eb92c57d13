import { parsePolicyText } from "../guards/policy-file.ts";
import type { PolicyChoice } from "../guards/presets.ts";
import { InputError } from "../trace/input-error.ts";
import { messageOf } from "../trace/words.ts";
import { decodeText } from "./text.ts";

export function readPolicyFile(name: string, bytes: Uint8Array): PolicyChoice {
  try {
    return parsePolicyText(decodeText(bytes));
  } catch (error) {
    throw new InputError(`${name}: ${messageOf(error)}`);
  }
}
