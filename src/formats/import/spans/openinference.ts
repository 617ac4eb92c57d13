/** The OpenInference vocabulary. */
import type { Json, JsonObject } from "../../../run/json.ts";
import type { Usage } from "../../../run/values.ts";
import { declaredToolsOf } from "../declared-tools.ts";
import { amountOf, idOf, stringOf, unwrapped, usageOf } from "../fields.ts";
import { UNNAMED_TOOL } from "../move.ts";
import { firstOf, itemsOf, type Attributes } from "./attributes.ts";
import { bodiesOf } from "./bodies.ts";
import type { RawSpan } from "./containers.ts";
import { promptOf, replyOf } from "./content.ts";
import { genAiUsage } from "./genai.ts";
import { handoffWork } from "./openai-agents.ts";
import type { ModelWork, ToolWork, Work } from "./span.ts";
import { toolContentOf } from "./tool-content.ts";

/** smolagents has roles of its own, which it renames like this before it sends them. */
const ROLES = new Map<Json, string>([
  ["tool-call", "assistant"],
  ["tool-response", "user"],
]);

/** Gives `undefined` for a span that does not use this vocabulary. */
export function readOpenInference(span: RawSpan): Work | undefined {
  const { attributes, name } = span;
  switch (stringOf(attributes.get("openinference.span.kind"))?.toUpperCase()) {
    case undefined:
      return undefined;
    case "LLM":
      return modelWork(attributes);
    case "TOOL":
      return toolWork(span);
    case "AGENT":
      return {
        kind: "agent",
        prompt: promptOf(listed(attributes, "input")),
        reply: replyOf(listed(attributes, "output")),
        agent: stringOf(attributes.get("agent.name")) ?? name,
      };
    default:
      return { kind: "other" };
  }
}

function modelWork(attributes: Attributes): ModelWork {
  const { prompt, reply, earlier, usage } = bodiesOf(
    attributes.get("input.value"),
    attributes.get("output.value"),
  );
  return {
    kind: "model",
    model: stringOf(attributes.get("llm.model_name")) || null,
    usage: fullestOf([countedUsage(attributes), genAiUsage(attributes), usage]),
    costUsd: amountOf(attributes.get("llm.cost.total")) ?? null,
    tools: declaredToolsOf(
      itemsOf(attributes, "llm.tools").map((tool) => unwrapped(tool.get("tool.json_schema")) ?? null),
    ),
    prompt: prompt ?? promptOf(listed(attributes, "input")),
    reply: reply ?? replyOf(listed(attributes, "output")),
    ...(earlier.length > 0 && { earlier }),
  };
}

function countedUsage(attributes: Attributes): Usage | null {
  const count = (name: string) => attributes.get(`llm.token_count.${name}`);
  return usageOf(
    count("prompt"),
    count("completion"),
    count("prompt_details.cache_read"),
    count("prompt_details.cache_write"),
  );
}

/** The first that is there, with the cached tokens of any other that agrees with it. */
function fullestOf(usages: (Usage | null)[]): Usage | null {
  const [first, ...others] = usages.filter((usage) => usage !== null);
  if (!first) return null;
  const alike = others.filter(({ inputTokens }) => inputTokens === first.inputTokens);
  return Object.assign({}, ...alike, first, {
    outputTokens: first.outputTokens || (alike[0]?.outputTokens ?? 0),
  }) as Usage;
}

function toolWork({ name, attributes, error }: RawSpan): ToolWork {
  const handoff = attributes.has("tool.name") ? null : /^handoff(?: to (.+))?$/.exec(name);
  if (handoff) return handoffWork(handoff[1]);
  const content = toolContentOf(
    shown(attributes.get("input.value")),
    shown(attributes.get("output.value")),
    error,
  );
  return {
    kind: "tool",
    tool: stringOf(attributes.get("tool.name")) || name || UNNAMED_TOOL,
    ...content,
    callId: idOf(firstOf(attributes, "tool.id", "tool_call.id", "gen_ai.tool.call.id")) ?? content.callId,
  };
}

/** Hidden content is replaced by one fixed word, which would make every call look like a repeat. */
function shown(value: Json | undefined): Json | undefined {
  return value === "__REDACTED__" ? undefined : value;
}

/** The messages that are written field by field, or else the plain input or output. */
function listed(attributes: Attributes, side: "input" | "output"): Json | undefined {
  const prefix = `llm.${side}_messages`;
  const messages = itemsOf(attributes, prefix).map(chatMessage);
  if (messages.length > 0) return messages;
  return unwrapped(attributes.get(prefix)) ?? shown(attributes.get(`${side}.value`));
}

function chatMessage(item: Attributes): JsonObject {
  const role = item.get("message.role") ?? "assistant";
  const parts = [...itemsOf(item, "message.contents"), ...itemsOf(item, "message.content")];
  const texts = parts.flatMap((part) => stringOf(shown(firstOf(part, "message_content.text", ""))) ?? []);
  // The limit on attributes can cut a call off before its name.
  const calls = item.has("message.function_call_name")
    ? [item]
    : itemsOf(item, "message.tool_calls").filter((call) => call.has("tool_call.function.name"));
  return {
    role: ROLES.get(role) ?? role,
    content: shown(item.get("message.content")) ?? (texts.length > 0 ? texts.join("\n") : null),
    name: item.get("message.name") ?? null,
    tool_call_id: item.get("message.tool_call_id") ?? null,
    tool_calls: calls.map((call) => ({
      id: call.get("tool_call.id") ?? null,
      function: {
        name: firstOf(call, "tool_call.function.name", "message.function_call_name") ?? null,
        arguments:
          firstOf(call, "tool_call.function.arguments", "message.function_call_arguments_json") ?? null,
      },
    })),
  };
}
