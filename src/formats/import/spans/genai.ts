/** The OpenTelemetry GenAI vocabulary, with the additions of Strands, Google ADK and OpenLLMetry. */
import { isObject, type Json } from "../../../run/json.ts";
import type { Usage } from "../../../run/values.ts";
import { declaredToolsOf } from "../declared-tools.ts";
import { amountOf, idOf, stringOf, unwrapped, usageOf } from "../fields.ts";
import { UNNAMED_TOOL } from "../move.ts";
import { firstOf, type Attributes } from "./attributes.ts";
import type { RawSpan } from "./containers.ts";
import { genAiExchange, blocksOrText } from "./genai-messages.ts";
import { recorderOf } from "./recorder.ts";
import type { ModelWork, ToolWork, Work } from "./span.ts";
import { isEmptyObject, toolContentOf } from "./tool-content.ts";

const KINDS = new Map<string, Work["kind"]>([
  ["chat", "model"],
  ["generate_content", "model"],
  ["text_completion", "model"],
  ["completion", "model"],
  ["execute_tool", "tool"],
  ["tool", "tool"],
  ["invoke_agent", "agent"],
  ["agent", "agent"],
]);

/** Google ADK adds a span of this name that repeats the results of parallel calls. */
const MERGED_TOOLS = "(merged tools)";

export function readGenAi(span: RawSpan): Work {
  const agent = stringOf(span.attributes.get("gen_ai.agent.name"));
  switch (kindOf(span)) {
    case "model":
      return { ...modelWork(span), agent };
    case "tool":
      return { ...toolWork(span), agent };
    case "agent":
      return { kind: "agent", ...genAiExchange(span), agent };
    case "other":
      return { kind: "other" };
  }
}

function kindOf({ attributes }: RawSpan): Work["kind"] {
  if (attributes.get("gen_ai.tool.name") === MERGED_TOOLS) return "other";
  const operation = stringOf(
    firstOf(attributes, "gen_ai.operation.name", "llm.request.type", "traceloop.span.kind"),
  );
  if (operation !== undefined) return KINDS.get(operation) ?? "other";
  if (attributes.has("gen_ai.tool.name")) return "tool";
  return attributes.has("gen_ai.request.model") || attributes.has("gen_ai.response.model")
    ? "model"
    : "other";
}

function modelWork(span: RawSpan): ModelWork {
  return {
    kind: "model",
    model: stringOf(firstOf(span.attributes, "gen_ai.response.model", "gen_ai.request.model")) || null,
    usage: genAiUsage(span.attributes),
    costUsd: amountOf(span.attributes.get("gen_ai.usage.cost")) ?? null,
    tools: declaredToolsOf(unwrapped(span.attributes.get("gen_ai.tool.definitions"))),
    ...genAiExchange(span),
  };
}

export function genAiUsage(attributes: Attributes): Usage | null {
  const used = (...names: string[]) => firstOf(attributes, ...names.map((name) => `gen_ai.usage.${name}`));
  return usageOf(
    used("input_tokens", "prompt_tokens"),
    used("output_tokens", "completion_tokens"),
    used("cache_read.input_tokens", "cache_read_input_tokens"),
    used(
      "cache_write.input_tokens",
      "cache_creation.input_tokens",
      "cache_creation_input_tokens",
      "cache_write_input_tokens",
    ),
    attributes.get("loopscope.usage.cache_write_1h_tokens"),
  );
}

function toolWork({ name, attributes, events, error }: RawSpan): ToolWork {
  const inEvent = (eventName: string, key: string) =>
    events.find((event) => event.name === eventName)?.attributes.get(key);
  const input =
    firstOf(
      attributes,
      "gen_ai.tool.call.arguments",
      "gcp.vertex.agent.tool_call_args",
      "tool_arguments",
      "traceloop.entity.input",
    ) ?? inEvent("gen_ai.tool.message", "content");
  const output =
    firstOf(
      attributes,
      "gen_ai.tool.call.result",
      "gcp.vertex.agent.tool_response",
      "tool_response",
      "traceloop.entity.output",
    ) ?? blocksOrText(inEvent("gen_ai.choice", "message"));
  const failed = error.failed || attributes.get("gen_ai.tool.status") === "error";
  const content = toolContentOf(input, inKnownShape(output, attributes), { ...error, failed });
  return {
    kind: "tool",
    tool:
      stringOf(firstOf(attributes, "gen_ai.tool.name", "traceloop.entity.name")) ||
      name.replace(/^execute_tool ?/, "") ||
      UNNAMED_TOOL,
    ...content,
    callId: idOf(attributes.get("gen_ai.tool.call.id")) ?? content.callId,
  };
}

/** Two frameworks write a result as their provider takes it: Strands as Bedrock's blocks, and ADK as Gemini's response. */
function inKnownShape(output: Json, attributes: Attributes): Json {
  if (attributes.has("gen_ai.tool.status")) return blocksOrText(output);
  const response = unwrapped(output);
  const isGeminis = isObject(response) && !isEmptyObject(response) && recorderOf(attributes) === "Google ADK";
  return isGeminis ? { name: "", response } : output;
}
