/** Frameworks save a conversation inside a record of their own state. */
import { isObject, type Json } from "../../../run/json.ts";
import { objectOf, objectsOf } from "../fields.ts";
import { readMessage } from "./message.ts";
import { dialectOf } from "./shapes.ts";

/** A LangGraph thread, state or checkpoint, or a Strands snapshot, as a plain request. Any other record stays as it is. */
export function withoutState(record: Json): Json {
  const fields = objectOf(record);
  const { messages } = objectOf(
    fields.values ?? fields.channel_values ?? (fields.scope === "agent" ? fields.data : undefined),
  );
  if (!Array.isArray(messages) || "messages" in fields) return record;
  return { id: fields.thread_id ?? objectOf(fields.checkpoint).thread_id ?? null, messages };
}

/** A middleware's hook that changed nothing is logged with `null`. */
const HOOK = /\.(before|after)_(agent|model)$/;

/**
 * The messages that one step of LangGraph's "updates" stream adds, which it lists by node. With a person's message
 * among them, the record is more likely a whole run in some wrapper, and this gives nothing.
 */
export function updatesIn(record: Json): Json[] | undefined {
  const nodes = Object.entries(objectOf(record));
  const messagesOf = (update: Json) => objectsOf(objectOf(update).messages);
  const isUpdate = ([node, update]: [string, Json]) =>
    isObject(update) ? isLangChainWork(messagesOf(update)) : update === null && HOOK.test(node);
  return nodes.length > 0 && nodes.every(isUpdate)
    ? nodes.flatMap(([, update]) => messagesOf(update))
    : undefined;
}

function isLangChainWork(messages: Json[]): boolean {
  return dialectOf(messages) === "langchain" && !messages.some((one) => readMessage(one)?.speaker === "user");
}
