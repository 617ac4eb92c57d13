import { parsePolicy } from "../../engine/policy-file.ts";
import type { PolicyChoice } from "../../engine/presets.ts";

/** The URL names only a preset. Edits to it are kept in `history.state`, so they survive Back and a reload. */
export function policyInHistory(): PolicyChoice | undefined {
  try {
    return parsePolicy(history.state);
  } catch {
    return undefined;
  }
}
