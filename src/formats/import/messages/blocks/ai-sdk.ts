/** The tool parts of the AI SDK's model messages, steps and UI messages. */
import type { Json, JsonObject } from "../../../../run/json.ts";
import { hasErrorFlag, objectOf, objectsOf, stringOf, textOf } from "../../fields.ts";
import { callBlock, resultBlock } from "./block.ts";

const DENIED = "Tool execution denied.";

export function isAiSdkPart(part: JsonObject): boolean {
  const type = stringOf(part.type) ?? "";
  if (type === "step-start" || type.startsWith("tool-approval-")) return true;
  return /^tool-|^dynamic-tool$/.test(type) && "toolCallId" in part;
}

export function fromAiSdk(part: JsonObject): JsonObject[] | undefined {
  const type = stringOf(part.type) ?? "";
  // An app's own data is shown to the person and is not sent to the model.
  if (type.startsWith("data-") && "data" in part) return [];
  if (!isAiSdkPart(part)) return undefined;
  if ("state" in part) return fromUiTool(part, part.toolName ?? type.slice("tool-".length));

  const { toolCallId: id, toolName: tool } = part;
  if (type === "tool-call") return [callBlock(id, tool, part.input ?? part.args)];
  if (type === "tool-result") return [resultBlock(id, tool, ...outcomeOf(part))];
  if (type === "tool-error") return [resultBlock(id, tool, errorOf(part.error), true)];
  if (type === "tool-output-denied") return [resultBlock(id, tool, DENIED, true)];
  return type === "step-start" || type.startsWith("tool-approval-") ? [] : undefined;
}

/** A UI message keeps a call and its result in one part. */
function fromUiTool(part: JsonObject, tool: Json): JsonObject[] {
  const { toolCallId: id, state, output } = part;
  const call = callBlock(id, tool, part.input ?? part.rawInput);
  if (state === "output-available")
    return [call, resultBlock(id, tool, output, hasErrorFlag(objectOf(output)))];
  if (state === "output-error") return [call, resultBlock(id, tool, part.errorText, true)];
  if (state === "output-denied")
    return [call, resultBlock(id, tool, objectOf(part.approval).reason ?? DENIED, true)];
  return [call];
}

function outcomeOf(part: JsonObject): [value: Json | undefined, failed: boolean] {
  // A step repeats the input beside the tool's own value. A message wraps the value as `{ type, value }`.
  const { type, value, reason } = "input" in part ? {} : objectOf(part.output);
  if (type === "execution-denied") return [reason ?? DENIED, true];
  if (type === "error-text" || type === "error-json") return [value, true];
  if (type === "content") return [textOf(value), false];
  const output = type === "text" || type === "json" ? value : "output" in part ? part.output : part.result;
  return [output, hasErrorFlag(part) || hasErrorFlag(objectOf(output))];
}

/** `JSON.stringify` writes an `Error` as `{}`, which must not make two different errors look the same. */
function errorOf(error: Json | undefined): Json | undefined {
  return JSON.stringify(error) === "{}" ? undefined : (stringOf(objectOf(error).message) ?? error);
}

/** A UI message holds every reply of a turn, each opened by a `step-start` part. Any other value stays whole. */
export function splitAtSteps(message: Json): Json[] {
  const parts = objectsOf(objectOf(message).parts);
  const starts = parts.flatMap(({ type }, index) => (type === "step-start" ? [index] : []));
  if (starts.length < 2) return [message];
  // The message's metadata, such as its usage, covers all of its replies and is read once.
  return starts.map((start, n) => ({
    ...(n === 0 ? objectOf(message) : { role: "assistant" }),
    parts: parts.slice(n === 0 ? 0 : start, starts[n + 1]),
  }));
}
