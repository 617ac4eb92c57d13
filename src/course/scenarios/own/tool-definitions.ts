import type { OwnTool } from "../../../agent/tools/own-tool.ts";
import { guessToolKind } from "../../../engine/read/tool-name.ts";
import { InputError } from "../../../run/input-error.ts";
import { isObject, parseJson, type Json } from "../../../run/json.ts";
import { BLANK_TOOL } from "./own-scenario.ts";

/** Reads tools as OpenAI, Anthropic or MCP write them: one, a list, or a whole request or response that has one. */
export function parseToolDefinitions(text: string): OwnTool[] {
  const value = parseJson(text.trim().replace(/^```\w*|```$/g, ""));
  if (value === undefined)
    throw new InputError("This is not valid JSON. Paste the definitions as JSON, and not as code.");
  const definitions = definitionsIn(value);
  if (definitions.length === 0) throw new InputError("This list holds no tools.");
  return definitions.map(toTool);
}

function definitionsIn(value: Json): Json[] {
  if (Array.isArray(value)) return value;
  const inner = isObject(value) ? (value.tools ?? value.functions ?? value.result) : undefined;
  return inner ? definitionsIn(inner) : [value];
}

function toTool(given: Json, place: number): OwnTool {
  const definition = isObject(given) && isObject(given.function) ? given.function : given;
  if (!isObject(definition) || typeof definition.name !== "string") {
    throw new InputError(`Tool ${place + 1} has no "name". The OpenAI, Anthropic and MCP forms can be read.`);
  }
  const { name, description, annotations } = definition;
  const schema = definition.parameters ?? definition.input_schema ?? definition.inputSchema;
  const guess = guessToolKind(name);
  const isReadOnly = isObject(annotations) && annotations.readOnlyHint === true;
  return {
    ...BLANK_TOOL,
    name,
    description: typeof description === "string" ? description : "",
    parameters: isObject(schema)
      ? JSON.stringify({ type: "object", ...schema }, null, 2)
      : BLANK_TOOL.parameters,
    kind: isReadOnly && guess !== "poll" ? "read" : guess,
  };
}
