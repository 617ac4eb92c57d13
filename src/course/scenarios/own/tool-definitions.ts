import type { OwnTool } from "../../../agent/tools/own-tool.ts";
import { guessToolKind } from "../../../engine/read/tool-name.ts";
import { InputError } from "../../../run/input-error.ts";
import { isObject, parseJson, type Json } from "../../../run/json.ts";
import type { ToolKind } from "../../../run/values.ts";
import { providerNameOf } from "./from-run.ts";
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

/** The tools that an MCP server lists. Only its annotations, and never a name, make one read-only. */
export function mcpToolsOf(url: string, definitions: Json): OwnTool[] {
  return definitionsIn(definitions).map((definition, place) => {
    const tool = toTool(definition, place);
    const kind = kindBy(isObject(definition) ? definition.annotations : undefined, tool.kind) ?? "auto";
    return { ...tool, name: providerNameOf(tool.name), kind, replies: [], mcp: { url, tool: tool.name } };
  });
}

function kindBy(annotations: Json | undefined, guess: ToolKind): ToolKind | undefined {
  const { readOnlyHint, idempotentHint, openWorldHint } = isObject(annotations) ? annotations : {};
  if (readOnlyHint === true) return guess === "poll" ? "poll" : "read";
  if (readOnlyHint !== false) return undefined;
  return idempotentHint !== true && openWorldHint === true ? "send" : "write";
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
  return {
    ...BLANK_TOOL,
    name,
    description: typeof description === "string" ? description : "",
    parameters: isObject(schema)
      ? JSON.stringify({ type: "object", ...schema }, null, 2)
      : BLANK_TOOL.parameters,
    kind: kindBy(annotations, guess) ?? guess,
  };
}
