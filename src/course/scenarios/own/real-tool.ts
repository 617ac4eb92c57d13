import { stringify } from "safe-stable-stringify";
import { sourceOf, type OwnTool } from "../../../agent/tools/own-tool.ts";
import type { RealTool } from "../scenario.ts";

/** Gives nothing for a tool that contacts no server, or has no valid address yet. */
export function realToolOf(tool: OwnTool): RealTool | undefined {
  const { name, kind, http, mcp } = tool;
  try {
    const origin = sourceOf(tool).originOf?.(tool);
    const isReadOnly = kind === "read" || kind === "poll";
    return origin ? { name, origin, isReadOnly, definition: stringify([kind, http, mcp]) } : undefined;
  } catch {
    return undefined;
  }
}
