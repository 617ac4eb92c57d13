/** Tool kinds from the MCP annotations on a trace's tool definitions. */
import { guessFromName } from "../../engine/read/tool-name.ts";
import type { Json } from "../../run/json.ts";
import type { ToolKind, ToolSpec } from "../../run/values.ts";
import { objectOf, objectsOf, stringOf } from "./fields.ts";

/** Leaves out the tools whose annotations settle nothing. */
export function declaredToolsOf(definitions: Json | undefined): ToolSpec[] {
  return objectsOf(definitions).flatMap((definition) => {
    const tool = { ...definition, ...objectOf(definition.function) };
    const name = stringOf(tool.name);
    const { readOnlyHint, read_only: readOnly } = objectOf(tool.annotations);
    const kind = name && kindOf(name, readOnlyHint ?? readOnly);
    if (!kind) return [];
    const parameters = objectOf(tool.parameters ?? tool.inputSchema ?? tool.input_schema);
    return { name, description: stringOf(tool.description) ?? "", parameters, kind };
  });
}

/** No hint tells a read from a poll, or a write from a send or a shell, so the name still decides between those. */
function kindOf(name: string, isReadOnly: Json | undefined): ToolKind | undefined {
  const guess = guessFromName(name).kind;
  if (isReadOnly === true) return guess === "poll" ? "poll" : "read";
  return isReadOnly === false && guess === "read" ? "auto" : undefined;
}
