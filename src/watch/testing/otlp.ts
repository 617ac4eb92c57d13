import { chat, EPOCH_MS, request, tool, user } from "../../formats/import/spans/testing/spans.ts";

const nanos = (ms) => `${EPOCH_MS + ms}000000`;

export function otlpSpan(spanId, [startMs, endMs], attributes, parentSpanId?) {
  return {
    spanId,
    parentSpanId,
    name: spanId,
    startTimeUnixNano: nanos(startMs),
    endTimeUnixNano: nanos(endMs),
    attributes: Object.entries(attributes).map(([key, stringValue]) => ({ key, value: { stringValue } })),
  };
}

/** The two spans, under "root", of a step that makes the same search as every other. */
export function searchStep(step, result = "Nothing found.", id = `c${step}`) {
  const [args, atMs] = [{ query: "tides" }, step * 100];
  const reply = [request(id, "search", args)];
  return [
    otlpSpan(`m${step}`, [atMs, atMs + 40], chat([user("When is high tide?")], reply), "root"),
    otlpSpan(`t${step}`, [atMs + 50, atMs + 90], tool("search", { id, args, result }), "root"),
  ];
}

export function exportOf(spans, trace = 1) {
  const traceId = String(trace).padStart(32, "a");
  return JSON.stringify({
    resourceSpans: [{ scopeSpans: [{ spans: spans.map((span) => ({ traceId, ...span })) }] }],
  });
}
