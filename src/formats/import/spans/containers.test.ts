import { expect, it } from "vitest";
import { EPOCH_MS, movesOf, span, tool } from "./testing/spans.ts";

const attributes = tool("tides");
const pairs = (wrap) => Object.entries(attributes).map(([key, value]) => ({ key, value: wrap(value) }));
const otlp = (code, time) => ({
  traceId: "dDE=",
  spanId: "czE=",
  startTimeUnixNano: time(EPOCH_MS * 1e6),
  endTimeUnixNano: time((EPOCH_MS + 5) * 1e6),
  attributes: pairs((stringValue) => ({ stringValue })),
  status: { code, message: "closed" },
});
const jaeger = {
  traceID: "t1",
  spanID: "s1",
  operationName: "tides",
  startTime: EPOCH_MS * 1000,
  duration: 5000,
  tags: [...pairs(String), { key: "error", value: true }],
  logs: [
    {
      fields: [
        { key: "event", value: "exception" },
        { key: "exception.message", value: "closed" },
      ],
    },
  ],
};

it.each(
  Object.entries({
    "OTLP/JSON": { resourceSpans: [{ scopeSpans: [{ spans: [otlp(2, String)] }] }] },
    Tempo: { batches: [{ instrumentationLibrarySpans: [{ spans: [otlp("STATUS_CODE_ERROR", Number)] }] }] },
    Jaeger: { data: [{ spans: [jaeger] }] },
    "a flat dump": span("s1", [0, 5], attributes, { status: { code: "ERROR", description: "closed" } }),
    "the console exporter": {
      context: { trace_id: "0x01", span_id: "0x02" },
      start_time: "2026-01-01T00:00:00.000000Z",
      end_time: "2026-01-01T00:00:00.005000Z",
      attributes,
      status: { status_code: "ERROR", description: "closed" },
    },
  }),
)("reads the times, attributes and error of a span from %s", (_, record) => {
  const result = { text: "closed", failed: true, endMs: EPOCH_MS + 5 };
  expect(movesOf([record])).toMatchObject([{ timeMs: EPOCH_MS, calls: [{ tool: "tides", result }] }]);
});
