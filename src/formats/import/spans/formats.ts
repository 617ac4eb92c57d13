import type { Json } from "../../../trace/json.ts";
import type { Format } from "../format.ts";
import { spanBySpan } from "./collector.ts";
import { holdsSpans, rawSpansOf } from "./containers.ts";
import { readGenAi } from "./genai.ts";
import { isLangfuse, langfuseSpans } from "./langfuse.ts";
import { createLangSmithReader, isLangSmith } from "./langsmith.ts";
import { readOpenInference } from "./openinference.ts";
import type { Span } from "./span.ts";

/** The vocabulary is chosen span by span, since one trace can hold both. */
function openTelemetrySpans(record: Json): Span[] {
  return rawSpansOf(record).map((span) => ({
    ...span.place,
    ...(readOpenInference(span) ?? readGenAi(span)),
  }));
}

export const SPAN_FORMATS: Format[] = [
  {
    name: "OpenTelemetry or OpenInference",
    recognises: holdsSpans,
    spansFiles: true,
    createReader: spanBySpan(openTelemetrySpans),
  },
  { name: "Langfuse", recognises: isLangfuse, spansFiles: true, createReader: spanBySpan(langfuseSpans) },
  { name: "LangSmith", recognises: isLangSmith, spansFiles: true, createReader: createLangSmithReader },
];
