/** Spans are kept after their run is made, since more of the same trace may come later. */
import type { Json } from "../../../run/json.ts";
import type { Span } from "./span.ts";

/** Raise this when the shape of `Span` changes. Runs do not depend on their spans, so older ones are only ignored. */
export const SPANS_VERSION = 1;

/** Each prompt repeats the history. A structured clone holds an object once however often it is referred to. */
export function withSharedMessages(spans: Span[]): Span[] {
  const messages = new Map<string, Json>();
  function shared(message: Json): Json {
    const key = JSON.stringify(message);
    if (!messages.has(key)) messages.set(key, message);
    return messages.get(key) ?? message;
  }
  return spans.map((span) => ("prompt" in span ? { ...span, prompt: span.prompt.map(shared) } : span));
}
