/** Gemini's parts. The REST API and the JavaScript SDK write keys in camelCase, and the Python SDK in snake_case. */
import { isObject, type Json, type JsonObject } from "../../../../run/json.ts";
import { hasErrorFlag, objectOf, objectsOf } from "../../fields.ts";
import { callBlock, resultBlock } from "./block.ts";

const CODE_TOOL = "code_execution";
const ACTION_KEY = /^((function|tool)_?(call|response)|executable_?code|code_?execution_?result)$/i;

/** Renames an object's own keys and leaves out its nulls. The values may be a tool's data, and stay as they are. */
export function camelCased(value: Json | undefined): JsonObject {
  const entries = Object.entries(objectOf(value)).filter(([, field]) => field !== null);
  return Object.fromEntries(
    entries.map(([key, field]) => [
      key.replace(/_([a-z])/g, (_, letter: string) => letter.toUpperCase()),
      field,
    ]),
  );
}

export function fromGemini(part: JsonObject): JsonObject[] | undefined {
  if (!Object.keys(part).some((key) => ACTION_KEY.test(key))) return undefined;
  const { functionCall, functionResponse, executableCode, codeExecutionResult, toolCall, toolResponse } =
    camelCased(part);
  if (isObject(functionCall)) {
    const { id, name, args, arguments: spelledOut } = functionCall;
    // Gemini leaves out `args` when a call has none.
    return [callBlock(id, name, args ?? spelledOut ?? {})];
  }
  if (isObject(functionResponse)) return [fromResponse(functionResponse)];
  if (isObject(executableCode)) return [callBlock(executableCode.id, CODE_TOOL, executableCode.code)];
  if (isObject(codeExecutionResult)) {
    const { id, output, outcome } = codeExecutionResult;
    const failed = outcome === "OUTCOME_FAILED" || outcome === "OUTCOME_DEADLINE_EXCEEDED";
    return [resultBlock(id, CODE_TOOL, output ?? "", failed)];
  }
  if (isObject(toolCall)) {
    const { id, toolName, toolType, args } = camelCased(toolCall);
    if (toolName ?? toolType) return [callBlock(id, toolName ?? toolType, args)];
  }
  return isObject(toolResponse) ? [fromResponse(toolResponse)] : undefined;
}

/** A response must be an object, so a plain value is sent under `output` or `result`, and a failure under `error`. */
export function fromResponse({ id, name, response, parts }: JsonObject): JsonObject {
  const fields = objectOf(response);
  const [key = "", ...otherKeys] = Object.keys(fields);
  const isWrapped = otherKeys.length === 0 && /^(output|result)$/.test(key);
  const value = isWrapped ? fields[key] : (response ?? undefined);
  const media = objectsOf(parts);
  // ADK teaches tools to return `{ status: "error" }`, since one that throws ends the run.
  const failed = Boolean(fields.error) || fields.status === "error" || hasErrorFlag(objectOf(value));
  return resultBlock(id, name, media.length > 0 ? [value ?? null, ...media] : value, failed);
}

/**
 * The SDK can run tools and ask again by itself. Its response is then only the last one, and carries the calls that
 * came before, with their results, at the end of a copy of the prompt.
 */
export function automaticCallsIn(response: Json): JsonObject[] {
  const { automatic_function_calling_history: python, automaticFunctionCallingHistory: rest } =
    objectOf(response);
  const history = objectsOf(python ?? rest);
  const isWork = ({ parts }: JsonObject) => objectsOf(parts).some((part) => fromGemini(part));
  return history.slice(history.findLastIndex((content) => !isWork(content)) + 1);
}
