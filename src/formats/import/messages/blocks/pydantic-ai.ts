import type { Json, JsonObject } from "../../../../run/json.ts";
import { objectOf, stringOf } from "../../fields.ts";
import { callBlock, resultBlock, textBlock } from "./block.ts";

const FAILED_OUTCOME = /^(failed|retried|denied|interrupted)$/;
/** Parts that change the instructions, tools or settings of later requests. */
const SETTING =
  /^(instruction(-delta|-digest|-baseline)?|(tool-availability|capability-load|model-settings)-delta)$/;

export function fromPydanticAi(part: JsonObject): JsonObject[] | undefined {
  const { part_kind: kind, tool_call_id: id, tool_name: tool, content } = part;
  switch (kind) {
    case "text":
    case "system-prompt":
    case "user-prompt":
      return promptBlocks(content, false);
    case "capability":
      return promptBlocks(content, true);
    case "speech":
      return [textBlock(part.transcript ?? "[audio]")];
    case "file":
      return [textBlock("[file]")];
    case "tool-call":
    case "builtin-tool-call":
      return [callBlock(id, tool, part.args || {})];
    case "tool-return":
    case "builtin-tool-return":
      return [resultBlock(id, tool, content, FAILED_OUTCOME.test(stringOf(part.outcome) ?? ""))];
    case "retry-prompt":
    case "retry-feedback":
      // With no tool, it is the reply itself that was refused.
      return [tool ? resultBlock(id, tool, content, true) : textBlock(content, true)];
    case "compaction":
      return [{ type: "compaction" }];
    case "thinking":
      return [];
    default:
      return SETTING.test(stringOf(kind) ?? "") ? [] : undefined;
  }
}

function promptBlocks(content: Json | undefined, injected: boolean): JsonObject[] {
  return (Array.isArray(content) ? content : [content ?? ""]).flatMap((item): JsonObject[] => {
    const { kind = "file", content: text } = objectOf(item);
    if (kind === "cache-point") return [];
    return [textBlock(stringOf(item) ?? stringOf(text) ?? `[${stringOf(kind)}]`, injected)];
  });
}
