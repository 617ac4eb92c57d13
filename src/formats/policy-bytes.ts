import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import { parsePolicyText } from "../guards/policy-file.ts";
import type { PolicyChoice } from "../guards/presets.ts";
import { InputError } from "../trace/input-error.ts";
import { messageOf } from "../trace/words.ts";

export function readPolicyFile(name: string, bytes: Uint8Array): PolicyChoice {
  try {
    return parsePolicyText(legacyHookDecode(bytes, "utf-8"));
  } catch (error) {
    throw new InputError(`${name}: ${messageOf(error)}`);
  }
}
