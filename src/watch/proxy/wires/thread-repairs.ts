/**
 * In one of Anthropic's threads, a request holds only what is new, and names the reply that it continues. Where the
 * client got an edited reply, the thread has moved on from it, or has never had it.
 */
import { objectOf, objectsOf, stringOf } from "../../../formats/import/fields.ts";
import type { Json, JsonObject } from "../../../run/json.ts";
import type { Repairs, Rewrite } from "./responses-repairs.ts";
import type { Refusal } from "./wire.ts";

export function continuing(id: Json): JsonObject {
  return { type: "continue", previous_message_id: id };
}

export function resultsOf(refusals: Refusal[]): JsonObject[] {
  return refusals.map(({ block, text }) => ({
    type: "tool_result",
    tool_use_id: block.id ?? "",
    content: text,
  }));
}

export function withThreadRewrite(repairs: Repairs, { request, stored, refusals, shown }: Rewrite): Repairs {
  const results = resultsOf(refusals);
  const unsent = [...objectsOf(request.messages), { role: "assistant", content: shown.content ?? [] }];
  return {
    ...repairs,
    link: {
      shownId: stringOf(shown.id) ?? "",
      storedId: stringOf(stored ? stored.id : objectOf(request.thread).previous_message_id) ?? null,
      owed: stored ? (results.length > 0 ? [{ role: "user", content: results }] : []) : unsent,
    },
  };
}

export function repairedThread(request: JsonObject, { link }: Repairs): JsonObject {
  if (!link?.storedId || objectOf(request.thread).previous_message_id !== link.shownId) return request;
  return {
    ...request,
    thread: continuing(link.storedId),
    messages: [...link.owed, ...objectsOf(request.messages)],
  };
}
