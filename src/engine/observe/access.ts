import type { EventOf } from "../../run/events.ts";
import { asText, isObject } from "../../run/json.ts";
import type { ToolSpec } from "../../run/values.ts";
import type { CallSeen } from "../observation.ts";

export function denialOf(
  spec: ToolSpec | undefined,
  { phase, args }: EventOf<"tool-requested">,
): CallSeen["denial"] {
  if (!spec?.allowedIn || phase === undefined) return null;
  const prefixes = spec.allowedIn[phase];
  if (!prefixes) return { phase, of: "tool" };

  const named = spec.resourceArg !== undefined && isObject(args) ? args[spec.resourceArg] : undefined;
  // A call that names no resource is malformed, which the tool itself will report.
  if (named === undefined) return null;
  const resource = asText(named);
  const inside =
    prefixes.some((prefix) => resource.startsWith(prefix)) && !resource.split("/").includes("..");
  return inside ? null : { phase, of: "resource" };
}
