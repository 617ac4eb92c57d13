/** Readers are lenient, so these stricter tests decide whether a format may claim a record. */
import { isObject, type Json } from "../../../run/json.ts";
import { objectOf } from "../fields.ts";
import { readMessage } from "./message.ts";

/** Keys of ATIF, spans, observations and Claude Code lines, which can look like messages or requests. */
const FOREIGN_KEYS = [
  "schema_version",
  "run_type",
  "dotted_order",
  "traceId",
  "span_id",
  "observations",
  "parentUuid",
];

const BODY_KEYS = [
  "content",
  "parts",
  "tool_calls",
  "function_call",
  "kwargs",
  "call_id",
  "callId",
  "summary",
  "encrypted_content",
  "status",
];

export function isForeign(record: Json): boolean {
  const fields = objectOf(record);
  return fields.format === "loopscope" || FOREIGN_KEYS.some((key) => key in fields);
}

/** A message, a Responses item or a response object. */
export function isMessage(record: Json): boolean {
  if (!isObject(record) || isForeign(record) || "messages" in record) return false;
  // A record with an `input` is a request, unless it is a call and that is its argument.
  if ("input" in record && !("call_id" in record)) return false;
  const message = readMessage(record);
  if (!message) return false;
  return message.isWhole
    ? message.parts.length > 0 || Boolean(message.usage)
    : BODY_KEYS.some((key) => key in record || key in objectOf(record.data));
}
