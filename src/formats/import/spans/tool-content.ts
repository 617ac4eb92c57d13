/** Finds a tool's arguments and result in a span, inside whatever its framework wraps them in. */
import { isObject, type Json, type JsonObject } from "../../../run/json.ts";
import { declaredOkOf, hasErrorFlag, idOf, objectOf, stringOf, textOf, unwrapped } from "../fields.ts";
import { fromResponse } from "../messages/blocks/gemini.ts";
import type { ToolWork } from "./span.ts";

type Field = Json | undefined;

interface Fault {
  failed: boolean;
  message?: string;
}

type Outcome = Pick<ToolWork, "callId" | "result" | "failed" | "isDeclaredOk">;

export function toolContentOf(input: Field, output: Field, fault: Fault): Pick<ToolWork, "args"> & Outcome {
  // With content switched off, OpenAI Agents writes "" for both, and Google ADK `{}`. Every call would be a repeat.
  const isHidden = (input === "" && output === "") || (isEmptyObject(input) && isEmptyObject(output));
  return isHidden
    ? { args: null, ...outcomeOf(null, fault) }
    : { args: argsOf(input), ...outcomeOf(withoutCallback(output), fault) };
}

export function isEmptyObject(value: Field): boolean {
  const opened = unwrapped(value);
  return isObject(opened) && Object.keys(opened).length === 0;
}

/** LangChain and the Claude Agent SDK log a tool's arguments under a lone `input` key. */
export function withoutInputKey(input: Field): Field {
  const fields = objectOf(unwrapped(input));
  const inner = hasOnly(fields, "input") ? unwrapped(fields.input) : undefined;
  return isObject(inner) ? inner : input;
}

function argsOf(input: Field): Json {
  const value = input === "" ? null : (unwrapped(input) ?? null);
  const { args, kwargs, inputs, input_str: printed } = objectOf(value);
  if (kwargs === undefined) return value;
  // OpenLLMetry logs all that LangChain's callback is given.
  if (printed !== undefined) return inputs ?? printed;
  // smolagents and tracing decorators log a call as Python received it.
  if (!Array.isArray(args)) return value;
  if (args.length === 0) return kwargs;
  const [only] = args;
  return { ...(args.length === 1 && isObject(only) ? only : { args }), ...objectOf(kwargs) };
}

/** OpenLLMetry's wrapper again. */
function withoutCallback(output: Field): Field {
  const fields = objectOf(unwrapped(output));
  return hasOnly(fields, "output", "kwargs") ? fields.output : output;
}

/** The output may be a whole tool message, a Gemini function response or an MCP result. */
function outcomeOf(output: Field, fault: Fault): Outcome {
  const outer = objectOf(unwrapped(output));
  if (isFunctionResponse(outer)) {
    const block = fromResponse(outer);
    return outcomeOf(block.content, { ...fault, failed: fault.failed || hasErrorFlag(block) });
  }
  const message = objectOf(outer.kwargs ?? (outer.type === "tool" ? outer.data : undefined) ?? outer);
  const callId = idOf(message.tool_call_id);
  const content = callId === undefined ? output : message.content;
  const recorded = content === undefined || content === null ? null : textOf(content);
  const flagged = (callId !== undefined && stringOf(message.status) === "error") || hasErrorFlag(message);
  return {
    callId,
    result: fault.failed ? recorded || fault.message || recorded : recorded,
    failed: fault.failed || flagged,
    ...declaredOkOf(message),
  };
}

function isFunctionResponse({ id: _id, ...fields }: JsonObject): boolean {
  return hasOnly(fields, "name", "response") && isObject(fields.response);
}

function hasOnly(fields: JsonObject, ...keys: string[]): boolean {
  return Object.keys(fields).length === keys.length && keys.every((key) => key in fields);
}
