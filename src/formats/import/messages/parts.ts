/** The pieces of a message, under the names that each provider gives them. */
import { resultIn, speakerOf } from "../../../engine/harness/read.ts";
import { withoutAttachments } from "../../../run/attachments.ts";
import { isObject, parseJson, type Json, type JsonObject } from "../../../run/json.ts";
import { declaredOkOf, hasErrorFlag, idOf, objectOf, stringOf, textOf } from "../fields.ts";
import { UNNAMED_TOOL, type TracedCall } from "../move.ts";
import { unreadOf, type Unread } from "../unread.ts";
import { fromAiSdk } from "./blocks/ai-sdk.ts";
import { fromBedrock } from "./blocks/bedrock.ts";
import { fromGemini } from "./blocks/gemini.ts";
import { fromPydanticAi } from "./blocks/pydantic-ai.ts";

export interface ResultPart {
  type: "result";
  id?: string;
  tool?: string;
  text: string | null;
  failed: boolean;
  isDeclaredOk?: boolean;
}

export type Part =
  | { type: "text"; text: string; injected?: true }
  | { type: "call"; call: TracedCall }
  | { type: "compaction" }
  | { type: "unread"; unread: Unread }
  | ResultPart;

const CALL_TYPE = /(^|_)(tool_use|call)$/;
const RESULT_TYPE = /(^|_)(tool_result|call_output|call_response|call_result|function_response)$/;
const REASONING_TYPE = /^(redacted_)?thinking$|^reasoning/;
/** Calls whose result follows. The provider runs every other `..._call`, and its item holds the outcome. */
const ANSWERED_CALL_TYPE = /^(function|(custom_|server_)?tool|computer|(local_)?shell|apply_patch)_call$/;
/** A tool of the provider's own has no name beside its type, such as `web_search_call`. */
const BUILT_IN_CALL_TYPE = /^(?!(?:function|(?:custom_|server_)?tool)_call$)(.+)_call$/;

/** Types and keys of parts in which the agent does nothing: attachments, citations, reasoning and markers. */
const NO_ACTION =
  /text$|image|audio|video|file|document|media|blob|^ur[il]$|^source|upload|inline_?data|search_result|citation|reasoning|thought|cache_?point/i;

export function isCallOrResult(item: JsonObject): boolean {
  const type = stringOf(item.type) ?? "";
  return CALL_TYPE.test(type) || RESULT_TYPE.test(type);
}

/** Anthropic's block, and the item of OpenAI's Responses. */
export function isCompaction({ type }: JsonObject): boolean {
  return type === "compaction" || type === "compaction_summary";
}

export function readParts(content: Json | undefined): Part[] {
  return (Array.isArray(content) ? content : [content ?? ""]).flatMap(readPart);
}

function readPart(part: Json): Part[] {
  if (!isObject(part)) return textParts(textOf(part));
  // LangChain wraps a provider's block for which it has no type of its own.
  if (part.type === "non_standard" && isObject(part.value)) return readPart(part.value);
  const blocks = fromPydanticAi(part) ?? fromAiSdk(part) ?? fromBedrock(part) ?? fromGemini(part);
  return (blocks ?? [part]).flatMap(readBlock);
}

function readBlock(part: JsonObject): Part[] {
  const type = stringOf(part.type) ?? "";
  if (REASONING_TYPE.test(type) || part.thought === true) return [];
  if (isCompaction(part)) return [{ type: "compaction" }];
  if (CALL_TYPE.test(type)) return [readCall(part)];
  if (RESULT_TYPE.test(type)) return [readResult(part)];

  const text = stringOf(part.text ?? part.refusal ?? part.content);
  const shown = textParts(text ?? (type ? `[${type}]` : ""), part.injected === true);
  return isUnderstood(part, text) ? shown : [...shown, { type: "unread", unread: unreadOf("part", part) }];
}

/** Text and attachments are understood, unless they have the marks of a call or a result in some other shape. */
function isUnderstood(part: JsonObject, text: string | undefined): boolean {
  const keys = Object.keys(part).filter((key) => part[key] !== null);
  const names = [stringOf(part.type) ?? "", ...keys];
  if ("part_kind" in part || names.some((name) => /tool|function/i.test(name))) return false;
  return text !== undefined || keys.length === 0 || names.some((name) => NO_ACTION.test(name));
}

function textParts(text: string, injected = false): Part[] {
  return text === "" ? [] : [{ type: "text", text, ...(injected && { injected }) }];
}

export function readCall(item: JsonObject): Part {
  const type = stringOf(item.type) ?? "";
  const named = objectOf([item.function, item.custom].find(isObject) ?? item);
  const args = named.arguments ?? named.args ?? named.input ?? item.action ?? item.operation;
  const call: TracedCall = {
    // A Responses item has an `id` of its own, which its output does not mention.
    id: idOf(item.call_id ?? item.callId ?? item.id) ?? "",
    tool: stringOf(named.name ?? item.function) || (BUILT_IN_CALL_TYPE.exec(type)?.[1] ?? UNNAMED_TOOL),
    args: argsOf(args ?? item.queries ?? item.code),
  };
  if (typeof item.namespace === "string" && item.namespace) call.namespace = item.namespace;
  const failed = item.status === "failed" || Boolean(item.error);
  if (failed || (type.endsWith("_call") && !ANSWERED_CALL_TYPE.test(type))) {
    call.result = { text: recordedText(item.error ?? item.output ?? item.outputs ?? item.results), failed };
  }
  return { type: "call", call };
}

export function readResult(item: JsonObject): ResultPart {
  const content = item.content ?? item.output ?? item.response ?? item.result;
  const serverToolFailed = stringOf(objectOf(content).type)?.endsWith("_tool_result_error") ?? false;
  return {
    type: "result",
    id: idOf(
      item.tool_call_id ?? item.tool_use_id ?? item.call_id ?? item.callId ?? (item.role ? null : item.id),
    ),
    tool: stringOf(item.name),
    // OpenAI Agents for JavaScript gives a single part without a list around it.
    text: recordedText(item.type === "function_call_result" && isObject(content) ? [content] : content),
    failed: hasErrorFlag(item) || item.status === "error" || item.status === "failed" || serverToolFailed,
    ...declaredOkOf(item),
  };
}

function argsOf(args: Json | undefined): Json {
  return typeof args === "string" ? (parseJson(args) ?? args) : (args ?? null);
}

function recordedText(content: Json | undefined): string | null {
  return content === undefined || content === null ? null : withoutAttachments(textOf(content));
}

/** A reminder can share a message with a person's words, so every block must be the harness's. */
export function isHarnessText(parts: Part[]): boolean {
  return parts.every((part) => part.type !== "text" || speakerOf(part.text) !== "person");
}

/** Cline and Roo Code send the results of several calls as the text parts of one message. A result may take several. */
export function splitAtResults(parts: Part[]): Part[][] {
  const starts = parts.flatMap((part, place) =>
    place === 0 || (part.type === "text" && resultIn(`${part.text}\n`)) ? [place] : [],
  );
  return starts.map((start, n) => parts.slice(start, starts[n + 1]));
}

export function joinedText(parts: Part[]): string {
  return parts.flatMap((part) => (part.type === "text" ? [part.text] : [])).join("\n");
}
