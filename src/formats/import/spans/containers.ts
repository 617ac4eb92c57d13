/** The ways that OpenTelemetry spans are written to a file. Any vocabulary can arrive in any of them. */
import { isObject, type Json, type JsonObject } from "../../../run/json.ts";
import { amountOf, idOf, objectOf, objectsOf, stringOf, timeOf } from "../fields.ts";
import { attributesOf, firstOf, type Attributes } from "./attributes.ts";
import type { SpanPlace } from "./span.ts";

export interface SpanEvent {
  name: string;
  attributes: Attributes;
}

export interface RawSpan {
  place: SpanPlace;
  name: string;
  attributes: Attributes;
  events: SpanEvent[];
  error: { failed: boolean; message?: string };
  /** It had more attributes than OpenTelemetry keeps. */
  isCut: boolean;
}

interface Container {
  holds(record: JsonObject): boolean;
  spans(record: JsonObject): RawSpan[];
}

const CONTAINERS: Container[] = [
  {
    holds: (record) => Array.isArray(record.resourceSpans),
    spans: (record) => otlpSpans(record.resourceSpans),
  },
  {
    holds: (record) => objectsOf(record.batches).some((batch) => scopesOf(batch).length > 0),
    spans: (record) => otlpSpans(record.batches),
  },
  {
    holds: (record) => jaegerEntries(record).some((span) => "operationName" in span),
    spans: (record) => jaegerEntries(record).flatMap(jaegerSpan),
  },
  {
    holds: (record) => "span_id" in pythonIds(record) && "trace_id" in pythonIds(record),
    spans: pythonSpan,
  },
];

export function holdsSpans(record: Json): boolean {
  return isObject(record) && CONTAINERS.some((container) => container.holds(record));
}

export function rawSpansOf(record: Json): RawSpan[] {
  const object = objectOf(record);
  return CONTAINERS.find((container) => container.holds(object))?.spans(object) ?? [];
}

function scopesOf(resource: JsonObject): JsonObject[] {
  return objectsOf(resource.scopeSpans ?? resource.instrumentationLibrarySpans);
}

function otlpSpans(resources: Json | undefined): RawSpan[] {
  return objectsOf(resources)
    .flatMap(scopesOf)
    .flatMap((scope) => objectsOf(scope.spans))
    .flatMap((span) =>
      rawSpan({
        traceId: idOf(span.traceId),
        id: idOf(span.spanId),
        parentId: idOf(span.parentSpanId),
        startMs: clockMs(span.startTimeUnixNano),
        endMs: clockMs(span.endTimeUnixNano),
        name: span.name,
        attributes: attributesOf(span.attributes),
        events: eventsOf(span.events),
        status: objectOf(span.status),
        dropped: span.droppedAttributesCount,
      }),
    );
}

/** Jaeger's API wraps traces in `data`, and its UI also saves one trace alone. */
function jaegerEntries(record: JsonObject): JsonObject[] {
  return objectsOf(record.data ?? [record]).flatMap((trace) => objectsOf(trace.spans));
}

function jaegerSpan(span: JsonObject): RawSpan[] {
  const attributes = attributesOf(span.tags);
  const [startUs, durationUs] = [amountOf(span.startTime), amountOf(span.duration)];
  const parent = objectsOf(span.references).find(({ refType }) => refType === "CHILD_OF");
  const failed = attributes.get("error") === true || attributes.get("error") === "true";
  return rawSpan({
    traceId: idOf(span.traceID),
    id: idOf(span.spanID),
    parentId: idOf(parent?.spanID ?? span.parentSpanID),
    startMs: startUs ? startUs / 1000 : undefined,
    endMs: startUs && durationUs !== undefined ? (startUs + durationUs) / 1000 : undefined,
    name: span.operationName,
    attributes,
    events: objectsOf(span.logs)
      .map(({ fields }) => attributesOf(fields))
      .map((fields) => ({ name: stringOf(fields.get("event")) ?? "", attributes: fields })),
    status: {
      code: failed ? "ERROR" : (attributes.get("otel.status_code") ?? null),
      message: attributes.get("otel.status_description") ?? null,
    },
    dropped: attributes.get("otel.dropped_attributes_count"),
  });
}

/** The console exporter keeps ids under `context`, and a flat dump on the span itself. */
function pythonIds(span: JsonObject): JsonObject {
  return objectOf(span.context ?? span);
}

function pythonSpan(span: JsonObject): RawSpan[] {
  const bare = (id: Json | undefined) => idOf(id)?.replace(/^0x/, "");
  return rawSpan({
    traceId: bare(pythonIds(span).trace_id),
    id: bare(pythonIds(span).span_id),
    parentId: bare(span.parent_span_id ?? span.parent_id),
    startMs: clockMs(span.start_time),
    endMs: clockMs(span.end_time),
    name: span.name,
    attributes: attributesOf(span.attributes),
    events: eventsOf(span.span_events ?? span.events),
    status: objectOf(span.status),
  });
}

/** From ISO 8601 or nanoseconds. OTLP writes 0 for a time that is not known. */
function clockMs(time: Json | undefined): number | undefined {
  const ns = amountOf(time);
  return ns ? ns / 1e6 : timeOf(time);
}

function eventsOf(events: Json | undefined): SpanEvent[] {
  return objectsOf(events).map((event) => ({
    name: stringOf(event.name ?? event.event_name) ?? "",
    attributes: attributesOf(event.attributes),
  }));
}

interface SpanFields extends Partial<SpanPlace> {
  name: Json | undefined;
  attributes: Attributes;
  events: SpanEvent[];
  status: JsonObject;
  dropped?: Json;
}

/** The SDKs' default limit. A Python dump does not say what was dropped, so a span with just so many is taken as cut. */
const MOST_ATTRIBUTES = 128;

/** Gives nothing for a span with no ids, which belongs to no run. */
function rawSpan({
  traceId,
  id,
  name,
  attributes,
  events,
  status,
  dropped,
  ...place
}: SpanFields): RawSpan[] {
  if (traceId === undefined || id === undefined) return [];
  const code = status.code ?? status.status_code;
  const errorType = stringOf(firstOf(attributes, "error.type"));
  const exception = events.findLast((event) => event.name === "exception")?.attributes;
  const error = {
    failed: code === 2 || /^2$|ERROR$/i.test(stringOf(code) ?? "") || Boolean(errorType),
    message:
      stringOf(status.message ?? status.description) ||
      stringOf(exception?.get("exception.message")) ||
      errorType,
  };
  const isCut = Boolean(amountOf(dropped)) || attributes.size === MOST_ATTRIBUTES;
  return [{ place: { traceId, id, ...place }, name: stringOf(name) ?? "", attributes, events, error, isCut }];
}
