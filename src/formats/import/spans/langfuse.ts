/** Langfuse observations, as its UI exports them and as its API returns them. */
import type { Json, JsonObject } from "../../../run/json.ts";
import type { Usage } from "../../../run/values.ts";
import { amountOf, idOf, objectOf, objectsOf, stringOf, timeOf, unwrapped, usageOf } from "../fields.ts";
import { UNNAMED_TOOL } from "../move.ts";
import { scoresOf } from "../scores.ts";
import { promptOf, replyOf, unquoted } from "./content.ts";
import { inTimeOrder, type Span, type ToolWork, type Work } from "./span.ts";
import { toolContentOf, withoutInputKey } from "./tool-content.ts";

export function isLangfuse(record: Json): boolean {
  return observationsOf(record).length > 0;
}

export function langfuseSpans(record: Json): Span[] {
  const observations = new Map<Span, JsonObject>();
  const { scores: listed = objectOf(objectOf(record).trace).scores } = objectOf(record);
  const scores = scoresOf(
    objectsOf(listed)
      .filter(({ observationId }) => !observationId)
      .map(({ name, value }) => [stringOf(name) ?? "score", value]),
  );
  for (const observation of observationsOf(record)) {
    const [traceId, id] = [idOf(observation.traceId), idOf(observation.id)];
    if (traceId === undefined || id === undefined) continue;
    const place = {
      traceId,
      id,
      parentId: idOf(observation.parentObservationId),
      startMs: timeOf(observation.startTime),
      endMs: timeOf(observation.endTime),
      scores,
    };
    observations.set({ ...place, ...langfuseWork(observation) }, observation);
  }
  return withPlainSpansAsTools(observations);
}

function observationsOf(record: Json): JsonObject[] {
  const { observations, trace, data } = objectOf(record);
  // `trace.observations` repeats the outer list, so only the first list found is read.
  const lists = [observations, objectOf(trace).observations, data, [record]].map((list) =>
    objectsOf(list).filter((item) => "traceId" in item && "id" in item && "type" in item),
  );
  return lists.find((list) => list.length > 0) ?? [];
}

/** Older traces log a tool as a plain span, named as an earlier generation asked for it. */
function withPlainSpansAsTools(observations: Map<Span, JsonObject>): Span[] {
  const awaited = new Map<string, number>();
  const key = (span: Span, tool: string) => `${span.traceId} ${tool}`;
  return inTimeOrder([...observations.keys()]).map((span) => {
    if (span.kind === "model")
      for (const { tool } of span.reply.flatMap((move) => move.calls))
        awaited.set(key(span, tool), (awaited.get(key(span, tool)) ?? 0) + 1);
    const observation = observations.get(span);
    if (!observation || (span.kind !== "tool" && observation.type !== "SPAN")) return span;
    const work = span.kind === "tool" ? span : toolWork(observation);
    const requests = awaited.get(key(span, work.tool)) ?? 0;
    if (requests > 0) awaited.set(key(span, work.tool), requests - 1);
    return requests > 0 || work.callId !== undefined ? { ...span, ...work } : span;
  });
}

export function langfuseWork(observation: JsonObject): Work {
  const exchange = () => ({
    prompt: promptOf(unquoted(observation.input)).filter((message) => !isToolDefinition(message)),
    reply: replyOf(unquoted(observation.output)),
  });
  switch (stringOf(observation.type) ?? "") {
    case "GENERATION": {
      const cost =
        observation.totalCost ?? observation.calculatedTotalCost ?? objectOf(observation.costDetails).total;
      return {
        kind: "model",
        name: stringOf(observation.name),
        model: stringOf(observation.model) || null,
        usage: usageOfGeneration(observation),
        // Langfuse writes 0 for a model whose price it does not know.
        costUsd: amountOf(cost) || null,
        ...exchange(),
      };
    }
    case "TOOL":
      return toolWork(observation);
    case "AGENT":
      return { kind: "agent", agent: stringOf(observation.name), ...exchange() };
    default:
      return { kind: "other" };
  }
}

/** The LangChain integration appends the tools on offer to the prompt, as `tool` messages. */
function isToolDefinition(message: Json): boolean {
  const { role, content, tool_call_id: callId } = objectOf(message);
  return role === "tool" && !callId && ["function", "input_schema"].some((key) => key in objectOf(content));
}

function toolWork({ name, input, output, level, statusMessage, metadata }: JsonObject): ToolWork {
  // An observation that came from OpenTelemetry has its span's name, such as "running tool: search".
  const attributes = objectOf(unwrapped(objectOf(unwrapped(metadata)).attributes));
  return {
    kind: "tool",
    tool: stringOf(attributes["gen_ai.tool.name"] ?? name) || UNNAMED_TOOL,
    ...toolContentOf(withoutInputKey(unquoted(input)), unquoted(output), {
      failed: level === "ERROR",
      message: stringOf(statusMessage),
    }),
  };
}

function usageOfGeneration(observation: JsonObject): Usage | null {
  const details = Object.entries(objectOf(observation.usageDetails));
  const sum = (pattern: RegExp) =>
    details.reduce((total, [key, count]) => total + (pattern.test(key) ? (amountOf(count) ?? 0) : 0), 0);
  const older = objectOf(observation.usage);
  const input =
    amountOf(observation.inputUsage) || sum(/input/) || amountOf(older.input ?? observation.promptTokens);
  const output =
    amountOf(observation.outputUsage) ||
    sum(/output/) ||
    amountOf(older.output ?? observation.completionTokens);
  // Usage that was never recorded is written as 0 too.
  if (!input && !output) return null;
  return usageOf(
    input,
    output,
    sum(/cache_read|cached/),
    sum(/cache_(creation|write)|ephemeral_/),
    sum(/(cache_creation|ephemeral)_1h/),
  );
}
