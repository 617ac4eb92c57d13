import type { Json } from "../../../run/json.ts";
import type { Format } from "../format.ts";
import { additionsOf } from "./additions.ts";
import { readAiSdk } from "./ai-sdk.ts";
import { spanBySpan } from "./collector.ts";
import { holdsSpans, rawSpansOf, type RawSpan } from "./containers.ts";
import { readEmbedded } from "./embedded.ts";
import { readGenAi } from "./genai.ts";
import { isLangfuse, langfuseSpans } from "./langfuse.ts";
import { createLangSmithReader, isLangSmith } from "./langsmith.ts";
import { isOpenAiAgents, openAiAgentsSpans } from "./openai-agents.ts";
import { readOpenInference } from "./openinference.ts";
import { recorderOf, unreadCallOf } from "./recorder.ts";
import type { ModelWork, Span } from "./span.ts";

/** The vocabulary is chosen span by span, since one trace can hold both. */
export function openTelemetrySpans(record: Json): Span[] {
  return rawSpansOf(record).map((span) => {
    const work = readOpenInference(span) ?? readAiSdk(span) ?? readEmbedded(span) ?? readGenAi(span);
    const additions = additionsOf(span, work);
    const unread = work.kind === "other" && !additions ? unreadCallOf(span.attributes) : undefined;
    return {
      ...span.place,
      recorder: recorderOf(span.attributes),
      ...work,
      unread,
      ...(work.kind === "model" && marksOf(span)),
      ...(additions && { additions }),
    };
  });
}

function marksOf({ name, isCut, attributes }: RawSpan): Pick<ModelWork, "name" | "isCut" | "isStreamEnd"> {
  const isStreamEnd = attributes.get("logfire.span_type") === "log";
  return { name, ...(isCut && { isCut }), ...(isStreamEnd && { isStreamEnd }) };
}

export const OPEN_TELEMETRY = "OpenTelemetry or OpenInference";

export const SPAN_FORMATS: Format[] = [
  {
    name: OPEN_TELEMETRY,
    recognises: holdsSpans,
    spansFiles: true,
    createReader: spanBySpan(openTelemetrySpans),
  },
  {
    name: "OpenAI Agents spans",
    recognises: isOpenAiAgents,
    spansFiles: true,
    createReader: spanBySpan(openAiAgentsSpans),
  },
  { name: "Langfuse", recognises: isLangfuse, spansFiles: true, createReader: spanBySpan(langfuseSpans) },
  { name: "LangSmith", recognises: isLangSmith, spansFiles: true, createReader: createLangSmithReader },
];
