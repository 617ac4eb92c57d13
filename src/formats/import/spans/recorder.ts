/** What the names of a span's attributes give away, whichever vocabulary it is in. */
import type { TracingLibrary } from "../../../analysis/content.ts";
import { clip } from "../../../run/words.ts";
import type { Unread } from "../unread.ts";
import type { Attributes } from "./attributes.ts";

const MARKS: [TracingLibrary, RegExp][] = [
  ["OpenInference", /^openinference\./],
  ["AI SDK", /^ai\./],
  ["Google ADK", /^gcp\.vertex\.agent\./],
  ["Pydantic AI", /^(pydantic_ai\.|model_request_parameters$)/],
  ["OpenLLMetry", /^(traceloop\.|llm\.request\.type$)/],
  ["Langfuse", /^langfuse\.observation\./],
  ["LangSmith", /^langsmith\.trace\.name$/],
];

/** The library that wrote the span, and so decides whether content is captured. */
export function recorderOf(attributes: Attributes): TracingLibrary | undefined {
  const keys = [...attributes.keys()];
  return MARKS.find(([, mark]) => keys.some((key) => mark.test(key)))?.[0];
}

const NAMES_A_TOOL = /(^|\.)tool([._]?call)?[._]?name$/i;
const NAMES_A_KIND = /span[._]?(kind|type)$|observation\.type$/i;
const CALL_KIND = /^"?(tool|llm|chat_model|generation)"?$/i;

/** For a span that was read as neither a model call nor a tool call: the sign, if any, that it is one. */
export function unreadCallOf(attributes: Attributes): Unread | undefined {
  // These name their own kind in a known vocabulary, so they were set aside on purpose.
  if (attributes.has("gen_ai.operation.name") || attributes.has("openinference.span.kind")) return undefined;
  for (const [key, value] of attributes) {
    if (
      NAMES_A_TOOL.test(key) ||
      (NAMES_A_KIND.test(key) && typeof value === "string" && CALL_KIND.test(value))
    )
      return { unit: "span", kind: `attribute "${clip(key, 60)}"` };
  }
  return undefined;
}
