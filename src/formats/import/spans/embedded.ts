/** Some products write their own records as a span's attributes. Each is put back together, and read as that record. */
import type { Json, JsonObject } from "../../../run/json.ts";
import { objectOf, stringOf, unwrapped } from "../fields.ts";
import { readUsage } from "../messages/usage.ts";
import { firstOf } from "./attributes.ts";
import type { RawSpan } from "./containers.ts";
import { genAiUsage } from "./genai.ts";
import { langfuseWork } from "./langfuse.ts";
import { langSmithWork } from "./langsmith.ts";
import { openAiAgentsWork } from "./openai-agents.ts";
import type { Work } from "./span.ts";

/** Gives `undefined` for a span that holds no such record. */
export function readEmbedded(span: RawSpan): Work | undefined {
  const work = fromLangfuse(span) ?? fromLangSmith(span) ?? fromLogfire(span);
  if (work?.kind !== "model") return work;
  return { ...work, usage: work.usage ?? genAiUsage(span.attributes) };
}

function fromLangfuse({ name, attributes, error }: RawSpan): Work | undefined {
  const field = (key: string) => attributes.get(`langfuse.observation.${key}`) ?? null;
  const usageDetails = unwrapped(field("usage_details")) ?? null;
  const work = langfuseWork({
    type: stringOf(field("type"))?.toUpperCase() ?? null,
    name,
    input: field("input"),
    output: field("output"),
    level: error.failed ? "ERROR" : field("level"),
    statusMessage: field("status_message") ?? error.message ?? null,
    model: field("model.name"),
    usageDetails,
    costDetails: unwrapped(field("cost_details")) ?? null,
  });
  // Langfuse also marks the spans of other libraries, which have their own vocabulary.
  if (work.kind === "other" || attributes.has("gen_ai.operation.name")) return undefined;
  // Its OpenAI wrapper passes on the provider's usage, which only the server converts.
  return work.kind === "model" ? { ...work, usage: readUsage(usageDetails) ?? work.usage } : work;
}

function fromLangSmith({ name, attributes, error }: RawSpan): Work | undefined {
  const [inputs, outputs] = ["gen_ai.prompt", "gen_ai.completion"].map((key) =>
    unwrapped(attributes.get(key)),
  );
  if (!attributes.has("langsmith.trace.name") || (inputs ?? outputs) === undefined) return undefined;
  return langSmithWork({
    run_type: attributes.get("langsmith.span.kind") ?? null,
    name: attributes.get("gen_ai.tool.name") ?? name,
    inputs: inputs ?? null,
    outputs: outputs ?? null,
    error: error.failed ? error.message || "Error" : null,
    extra: { metadata: { ls_model_name: attributes.get("gen_ai.request.model") ?? null } },
  });
}

/** Logfire keeps the fields of an OpenAI Agents span, and gives its type only in the wording of its message. */
const AGENTS_SPANS = [
  { type: "agent", opening: "Agent run: ", field: "handoffs" },
  { type: "function", opening: "Function: ", field: "mcp_data" },
  { type: "generation", opening: "Chat completion ", field: "model_config" },
  { type: "response", opening: "Responses API", field: "response_id" },
  { type: "handoff", opening: "Handoff: ", field: "to_agent" },
];

function fromLogfire({ attributes, error }: RawSpan): Work | undefined {
  const template = stringOf(attributes.get("logfire.msg_template")) ?? "";
  const { type } =
    AGENTS_SPANS.find(({ opening, field }) => template.startsWith(opening) && attributes.has(field)) ?? {};
  if (!type) return undefined;
  const field = (...keys: string[]): Json => {
    const value = firstOf(attributes, ...keys) ?? null;
    // Logfire writes `None` as text.
    return value === "null" ? null : value;
  };
  const data: JsonObject = {
    type,
    name: field("name"),
    to_agent: field("to_agent"),
    model: field("gen_ai.response.model", "gen_ai.request.model"),
    input: field("input", "raw_input"),
    output: type === "function" ? field("output") : (unwrapped(field("output", "response")) ?? null),
    usage: objectOf(unwrapped(field("usage"))),
  };
  return { ...openAiAgentsWork(data, error.failed), recorder: "OpenAI Agents" };
}
