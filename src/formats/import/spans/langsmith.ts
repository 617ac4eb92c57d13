/** LangSmith's export. What it calls a run is a span here. */
import { isObject, type Json, type JsonObject } from "../../../run/json.ts";
import type { Usage } from "../../../run/values.ts";
import { amountOf, idOf, objectOf, stringOf, timeOf, usageOf } from "../fields.ts";
import type { FormatReader } from "../format.ts";
import { readUsage } from "../messages/usage.ts";
import { UNNAMED_TOOL } from "../move.ts";
import { scoresOf } from "../scores.ts";
import { createCollector } from "./collector.ts";
import { generationIn, promptOf, replyOf } from "./content.ts";
import type { ModelWork, Span, ToolWork, Work } from "./span.ts";
import { isEmptyObject, toolContentOf, withoutInputKey } from "./tool-content.ts";

export function isLangSmith(record: Json): boolean {
  if (!isObject(record) || idOf(record.id) === undefined) return false;
  const isUpdate =
    record.operation === "patch" || ("end_time" in record && ("outputs" in record || "error" in record));
  return "run_type" in record || "dotted_order" in record || isUpdate;
}

/** A span is written when it starts and again when it ends, so none can be read before the last line. */
export function createLangSmithReader(): FormatReader {
  const lines = new Map<string, { fields: JsonObject; file: string }>();
  return {
    read(record, file) {
      const id = idOf(objectOf(record).id);
      if (id === undefined) return [];
      const earlier = lines.get(id) ?? { fields: {}, file };
      const given = Object.entries(objectOf(record)).filter(([, value]) => value !== null);
      lines.set(id, { ...earlier, fields: { ...earlier.fields, ...Object.fromEntries(given) } });
      return [];
    },
    finish() {
      const collector = createCollector();
      const ordered = [...lines].sort(([, a], [, b]) => byDottedOrder(a.fields, b.fields));
      for (const [id, { fields, file }] of ordered) collector.add(spanOf(id, fields), file);
      return collector.traces();
    },
  };
}

function byDottedOrder(a: JsonObject, b: JsonObject): number {
  const [first, second] = [stringOf(a.dotted_order) ?? "", stringOf(b.dotted_order) ?? ""];
  return Number(first > second) - Number(first < second);
}

function spanOf(id: string, fields: JsonObject): Span {
  const rootId = /^\d+T\d+Z([^.]+)/.exec(stringOf(fields.dotted_order) ?? "")?.[1];
  const parentId = idOf(fields.parent_run_id);
  return {
    traceId: idOf(fields.trace_id) ?? rootId ?? parentId ?? id,
    id,
    parentId,
    startMs: amountOf(fields.start_time) ?? timeOf(fields.start_time),
    endMs: amountOf(fields.end_time) ?? timeOf(fields.end_time),
    scores:
      parentId === undefined
        ? scoresOf(
            Object.entries(objectOf(fields.feedback_stats)).map(([name, stats]) => [
              name,
              objectOf(stats).avg,
            ]),
          )
        : undefined,
    agent: stringOf(metadataOf(fields).lc_agent_name),
    ...langSmithWork(fields),
  };
}

function metadataOf(fields: JsonObject): JsonObject {
  return objectOf(objectOf(fields.extra).metadata);
}

export function langSmithWork(fields: JsonObject): Work {
  if (fields.run_type === "llm") return modelWork(fields);
  return fields.run_type === "tool" ? toolWork(fields) : { kind: "other" };
}

function modelWork(fields: JsonObject): ModelWork {
  const outputs = objectOf(fields.outputs);
  const generation = generationIn(outputs);
  const written = objectOf(generation?.message);
  const message = objectOf(written.kwargs ?? written);
  const reported = objectOf(message.response_metadata);
  const model = reported.model_name ?? reported.model ?? outputs.model ?? metadataOf(fields).ls_model_name;
  return {
    kind: "model",
    model: stringOf(model) || null,
    usage: usageOfCall(fields, outputs, message),
    costUsd: amountOf(fields.total_cost) ?? null,
    prompt: promptOf(fields.inputs),
    reply: replyOf(generation ? (generation.message ?? generation.text) : fields.outputs),
  };
}

function usageOfCall(fields: JsonObject, outputs: JsonObject, message: JsonObject): Usage | null {
  const reported =
    readUsage(message.usage_metadata ?? outputs.usage_metadata ?? metadataOf(fields).usage_metadata) ??
    readUsage(objectOf(outputs.llm_output).token_usage ?? outputs.usage);
  // The server writes 0 until it has counted.
  if (!amountOf(fields.prompt_tokens) && !amountOf(fields.completion_tokens)) return reported;
  const cache = objectOf(fields.prompt_token_details);
  return usageOf(
    fields.prompt_tokens,
    fields.completion_tokens,
    cache.cache_read ?? reported?.cacheReadTokens,
    amountOf(cache.cache_creation) || reported?.cacheWriteTokens,
    cache.ephemeral_1h_input_tokens ?? reported?.cacheWrite1hTokens,
  );
}

function toolWork({ name, inputs, outputs, error }: JsonObject): ToolWork {
  const message = stringOf(error);
  const output = isObject(outputs) && "output" in outputs ? outputs.output : unlessHidden(outputs);
  return {
    kind: "tool",
    tool: stringOf(name) || UNNAMED_TOOL,
    ...toolContentOf(withoutInputKey(unlessHidden(inputs)), output, { failed: Boolean(message), message }),
  };
}

/** The SDK sends `{}` in place of content that it was told to hide. */
function unlessHidden(content: Json | undefined): Json | undefined {
  return isEmptyObject(content) ? undefined : content;
}
