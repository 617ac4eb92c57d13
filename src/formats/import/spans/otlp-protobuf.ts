/** OTLP's binary encoding. Field numbers are from `trace.proto` and `common.proto` in opentelemetry-proto. */
import { bytesToHex } from "@noble/hashes/utils.js";
import { PbfReader } from "pbf";
import { InputError } from "../../../run/input-error.ts";
import type { Json, JsonObject } from "../../../run/json.ts";

const WIRE = { varint: 0, fixed64: 1, delimited: 2 };

interface FieldType {
  wire: number;
  isRepeated?: boolean;
  read(pbf: PbfReader): Json;
}

type Fields = Record<number, [name: string, type: FieldType]>;

const text: FieldType = { wire: WIRE.delimited, read: (pbf) => pbf.readString() };
const hex: FieldType = { wire: WIRE.delimited, read: (pbf) => bytesToHex(pbf.readBytes()) };
const integer: FieldType = { wire: WIRE.varint, read: (pbf) => pbf.readVarint(true) };
const flag: FieldType = { wire: WIRE.varint, read: (pbf) => pbf.readBoolean() };
const double: FieldType = { wire: WIRE.fixed64, read: (pbf) => pbf.readDouble() };
const nanoseconds: FieldType = { wire: WIRE.fixed64, read: (pbf) => pbf.readFixed64() };

const repeated = (type: FieldType): FieldType => ({ ...type, isRepeated: true });
const message = (fields: Fields): FieldType => ({
  wire: WIRE.delimited,
  read: (pbf) => readFields(pbf, fields, pbf.readVarint() + pbf.pos),
});

/** A value can hold values, so this refers to its fields only once it is read. */
const anyValue: FieldType = { wire: WIRE.delimited, read: (pbf) => ANY_VALUE.read(pbf) };
const keyValues = repeated(message({ 1: ["key", text], 2: ["value", anyValue] }));
const ANY_VALUE = message({
  1: ["stringValue", text],
  2: ["boolValue", flag],
  3: ["intValue", integer],
  4: ["doubleValue", double],
  5: ["arrayValue", message({ 1: ["values", repeated(anyValue)] })],
  6: ["kvlistValue", message({ 1: ["values", keyValues] })],
  7: ["bytesValue", hex],
});

const span = message({
  1: ["traceId", hex],
  2: ["spanId", hex],
  4: ["parentSpanId", hex],
  5: ["name", text],
  7: ["startTimeUnixNano", nanoseconds],
  8: ["endTimeUnixNano", nanoseconds],
  9: ["attributes", keyValues],
  10: ["droppedAttributesCount", integer],
  11: ["events", repeated(message({ 2: ["name", text], 3: ["attributes", keyValues] }))],
  15: ["status", message({ 2: ["message", text], 3: ["code", integer] })],
});

const resourceSpans = message({
  1: ["resource", message({ 1: ["attributes", keyValues] })],
  2: ["scopeSpans", repeated(message({ 2: ["spans", repeated(span)] }))],
});

/**
 * Turns an `ExportTraceServiceRequest`, already unzipped, into the record that OTLP/JSON would have given. Requests
 * that were written one after another read as one. Only the fields that Loopscope uses are kept.
 */
export function decodeOtlp(bytes: Uint8Array): JsonObject {
  try {
    const request: Fields = { 1: ["resourceSpans", repeated(resourceSpans)] };
    return { resourceSpans: [], ...readFields(new PbfReader(bytes), request, bytes.length) };
  } catch {
    throw new InputError(
      "The OTLP protobuf data is damaged or cut short, or holds something other than traces.",
    );
  }
}

function readFields(pbf: PbfReader, fields: Fields, end: number): JsonObject {
  const record: JsonObject = {};
  if (end > pbf.length) throw new RangeError("A message runs past the end of the data.");
  for (let number = pbf.nextField(end); number; number = pbf.nextField(end)) {
    const field = fields[number];
    if (!field) continue;
    const [name, type] = field;
    if (pbf.type !== type.wire) throw new TypeError(`${name} has the wrong wire type.`);
    const [earlier, value] = [record[name], type.read(pbf)];
    if (Array.isArray(earlier)) earlier.push(value);
    else record[name] = type.isRepeated ? [value] : value;
  }
  if (pbf.pos !== end) throw new RangeError("A field runs past the end of its message.");
  return record;
}
