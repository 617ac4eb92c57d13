/** One message, Responses item or response object, reduced to who spoke and what they said. */
import { isObject, type Json, type JsonObject } from "../../../run/json.ts";
import type { Usage } from "../../../run/values.ts";
import { clip } from "../../../run/words.ts";
import { amountOf, objectOf, objectsOf, stringOf, unwrapped } from "../fields.ts";
import type { TracedCall } from "../move.ts";
import { unreadOf } from "../unread.ts";
import { isAiSdkPart, splitAtSteps } from "./blocks/ai-sdk.ts";
import { automaticCallsIn } from "./blocks/gemini.ts";
import { isCallOrResult, isCompaction, readCall, readParts, readResult, type Part } from "./parts.ts";
import { readClineUsage, readUsage } from "./usage.ts";

type Speaker = "system" | "user" | "agent" | "tool";

export interface LoggedMessage {
  speaker: Speaker;
  parts: Part[];
  model?: string;
  usage?: Usage | null;
  costUsd?: number;
  /** A response object is a complete model call, so it is never merged with its neighbours. */
  isWhole?: boolean;
}

const SPEAKERS = new Map<string, Speaker>([
  ["system", "system"],
  ["developer", "system"],
  ["user", "user"],
  ["human", "user"],
  ["assistant", "agent"],
  ["ai", "agent"],
  ["model", "agent"],
  ["reasoning", "agent"],
  ["tool", "tool"],
  ["function", "tool"],
]);

/** Items that list tools, ask for approval or edit the history. The agent does nothing in them. */
const NO_ACTION = /^(mcp_list_tools|mcp_approval_(request|response)|item_reference|ghost_snapshot|remove)$/;
/** Such as `toolCalls` and `toolInvocations`, but not `tools`, which lists what is on offer. */
const CALLS_KEY = /(tool|function)_?(call|use|invocation|request)s?$/i;

/** `undefined` for anything that is not a message. */
export function readMessage(value: Json | undefined): LoggedMessage | undefined {
  if (!isObject(value)) return undefined;
  return isResponse(value) ? readResponse(value) : readItem(value);
}

/** Each value that is not a message gives one that holds only an unread part. */
export function readMessages(values: Json[]): LoggedMessage[] {
  return values
    .flatMap((value) => [...automaticCallsIn(value), ...splitAtSteps(value)])
    .flatMap((value) => readMessage(value) ?? unreadMessage(value));
}

function unreadMessage(value: Json): LoggedMessage[] {
  if (value === null || NO_ACTION.test(stringOf(objectOf(value).type) ?? "")) return [];
  return [{ speaker: "system", parts: [{ type: "unread", unread: unreadOf("message", value) }] }];
}

export function isResponse(value: JsonObject): boolean {
  if (Array.isArray(value.choices) || Array.isArray(value.candidates)) return true;
  if (converseReplyOf(value)) return true;
  return Array.isArray(value.output) && !isCallOrResult(value) && objectsOf(value.output).some(readItem);
}

/** Bedrock's Converse API answers with one message. */
function converseReplyOf({ output, stopReason }: JsonObject): JsonObject | undefined {
  const { message } = objectOf(output);
  return stopReason && isObject(message) ? message : undefined;
}

function readResponse(response: JsonObject): LoggedMessage {
  // Further choices are alternatives that the agent did not take.
  const [choice] = objectsOf(response.choices ?? response.candidates);
  const items = choice
    ? [{ role: "assistant", ...objectOf(choice.message ?? choice.content) }]
    : objectsOf([converseReplyOf(response) ?? response.output ?? null].flat());
  const parts = items.flatMap((item) => (readItem(item) ?? unreadMessage(item)[0])?.parts ?? []);
  return { speaker: "agent", parts, ...billOf(response), isWhole: true };
}

function readItem(item: JsonObject): LoggedMessage | undefined {
  if (isCompaction(item)) return { speaker: "system", parts: readParts([item]) };
  // Roo Code puts these where it has condensed or cut its history.
  if (item.isSummary === true || item.isTruncationMarker === true)
    return { speaker: "system", parts: [{ type: "compaction" }] };
  if (isCallOrResult(item)) {
    const parts = readParts([item]);
    return { speaker: parts[0]?.type === "call" ? "agent" : "tool", parts };
  }
  // LangChain wraps the fields when it serialises a message.
  const fields = objectOf(item.kwargs ?? (item.role === undefined ? item.data : null) ?? item);
  const speaker = speakerOf(fields.role ?? fields.type) ?? speakerOf(item.type) ?? speakerOfClass(item.id);
  if (!speaker) return undefined;
  if (item.type === "reasoning") return { speaker, parts: [] };

  const parts = readParts(fields.parts ?? fields.content ?? fields.refusal);
  // The AI SDK's tool messages are made of results and approvals. Elsewhere the message itself may be the result.
  if (speaker === "tool" && !objectsOf(fields.content).some(isAiSdkPart)) {
    const results = parts.filter((part) => part.type === "result");
    return {
      speaker,
      parts: results.length > 0 ? results : [readResult({ content: fields.parts ?? null, ...fields })],
    };
  }
  if (speaker !== "agent") return { speaker, parts };
  return {
    speaker,
    parts: [...clearedResults(fields), ...withListedCalls(parts, fields)],
    ...billOf(fields),
    isWhole: isObject(fields.usage ?? fields.metrics),
  };
}

/** Anthropic's server says in its response that it cleared old results from the prompt. */
function clearedResults(response: JsonObject): Part[] {
  const edits = objectsOf(objectOf(response.context_management).applied_edits);
  return edits.some((edit) => amountOf(edit.cleared_tool_uses)) ? [{ type: "compaction" }] : [];
}

function speakerOf(role: Json | undefined): Speaker | undefined {
  const name = stringOf(role) ?? "";
  return SPEAKERS.get(name.toLowerCase().replace(/message(chunk)?$/, ""));
}

function speakerOfClass(path: Json | undefined): Speaker | undefined {
  return Array.isArray(path) ? speakerOf(path.at(-1)) : undefined;
}

/** LangChain keeps a provider's call blocks in `content` and lists the same calls again in `tool_calls`. */
function withListedCalls(parts: Part[], fields: JsonObject): Part[] {
  const listed = [fields.tool_calls, fields.invalid_tool_calls, [fields.function_call ?? null]].flatMap(
    objectsOf,
  );
  const calls = listed.length > 0 ? listed : objectsOf(objectOf(fields.additional_kwargs).tool_calls);
  if (calls.length === 0)
    return parts.some(({ type }) => type === "call") ? parts : [...parts, ...unreadCalls(fields)];
  const ids = new Set(calls.map(({ id }) => id));
  const isRepeated = ({ id, result }: TracedCall) => (id ? ids.has(id) : !result);
  return [...parts.filter((part) => part.type !== "call" || !isRepeated(part.call)), ...calls.map(readCall)];
}

/** A reply that gave no call may keep its calls under another name, or in another shape. */
function unreadCalls(fields: JsonObject): Part[] {
  return Object.entries(fields).flatMap(([key, value]) => {
    if (!CALLS_KEY.test(key)) return [];
    const held = [unwrapped(value)].flat().filter((one) => one && typeof one !== "number" && one !== true);
    return held.map((): Part => ({
      type: "unread",
      unread: { unit: "part", kind: `in "${clip(key, 60)}"` },
    }));
  });
}

function billOf(fields: JsonObject): Pick<LoggedMessage, "model" | "usage" | "costUsd"> {
  const metadata = objectOf(fields.response_metadata);
  const [metrics, modelInfo] = [objectOf(fields.metrics), objectOf(fields.modelInfo)];
  return {
    model: stringOf(
      fields.model ??
        fields.modelVersion ??
        fields.model_version ??
        metadata.model_name ??
        metadata.model ??
        modelInfo.modelId ??
        modelInfo.id,
    ),
    usage:
      readUsage(
        fields.usage ??
          fields.usage_metadata ??
          fields.usageMetadata ??
          metadata.token_usage ??
          objectOf(fields.metadata).usage,
      ) ?? readClineUsage(metrics),
    costUsd: amountOf(objectOf(fields.usage).cost) ?? (amountOf(metrics.cost) || undefined),
  };
}
