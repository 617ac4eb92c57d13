/** The spans of the OpenAI Agents SDK, as `span.export()` and `span.toJSON()` give them. */
import type { Json, JsonObject } from "../../../run/json.ts";
import { idOf, objectOf, objectsOf, stringOf, timeOf } from "../fields.ts";
import { readUsage } from "../messages/usage.ts";
import { UNNAMED_TOOL } from "../move.ts";
import { unreadOf } from "../unread.ts";
import { promptOf, replyOf } from "./content.ts";
import type { ModelWork, Span, ToolWork, Work } from "./span.ts";
import { toolContentOf } from "./tool-content.ts";

/** The types of span that are neither a model call, a tool call nor an agent. */
const OTHER_TYPE = /^(custom|task|turn|guardrail|mcp_tools|speech|speech_group|transcription)$/;

export function isOpenAiAgents(record: Json): boolean {
  return itemsIn(record).some(({ object }) => object === "trace" || object === "trace.span");
}

export function openAiAgentsSpans(record: Json): Span[] {
  return itemsIn(record).flatMap((item) => {
    const [traceId, id] = [idOf(item.trace_id), idOf(item.id)];
    if (traceId === undefined || id === undefined) return [];
    return {
      traceId,
      id,
      parentId: idOf(item.parent_id),
      startMs: timeOf(item.started_at),
      endMs: timeOf(item.ended_at),
      ...openAiAgentsWork(objectOf(item.span_data), Boolean(item.error)),
    };
  });
}

/** The SDK's own exporter sends a batch under `data`. */
function itemsIn(record: Json): JsonObject[] {
  return objectsOf(objectOf(record).data ?? [record]);
}

export function openAiAgentsWork(data: JsonObject, failed: boolean): Work {
  const type = stringOf(data.type) ?? "";
  switch (type) {
    case "generation":
    case "response":
      return modelWork(data);
    case "function":
      return toolWork(data, failed);
    case "handoff":
      return handoffWork(stringOf(data.to_agent));
    case "agent":
      return { kind: "agent", agent: stringOf(data.name), prompt: [], reply: [] };
    default:
      return { kind: "other", ...(!OTHER_TYPE.test(type) && { unread: unreadOf("span", data) }) };
  }
}

/** An exported `response` span has no content, unless the processor that wrote it added the input and the response. */
function modelWork(data: JsonObject): ModelWork {
  const output = data.output ?? data.response ?? data._response;
  // JavaScript's `generation` span lists the whole response, and Python's only its message.
  const [first = {}] = objectsOf(Array.isArray(output) ? output : [output ?? null]);
  return {
    kind: "model",
    model: stringOf(first.model ?? data.model) || null,
    usage: readUsage(first.usage ?? data.usage),
    costUsd: null,
    prompt: promptOf(data.input ?? data._input),
    reply: replyOf(output),
  };
}

function toolWork({ name, input, output }: JsonObject, failed: boolean): ToolWork {
  return {
    kind: "tool",
    tool: stringOf(name) || UNNAMED_TOOL,
    ...toolContentOf(input, output, { failed }),
  };
}

/** The model hands over by calling a tool. The span does not name it, so it gets the SDK's default name. */
export function handoffWork(to = UNNAMED_TOOL): ToolWork {
  const tool = `transfer_to_${to.replace(/\W/g, "_").toLowerCase()}`;
  return { kind: "tool", tool, args: null, result: null, failed: false, isHandoff: true };
}
