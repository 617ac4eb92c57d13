import type { IncomingMessage } from "node:http";
import { promisify } from "node:util";
import { gunzip } from "node:zlib";
import { isDeeperThan, LIMITS } from "../../formats/import/limits.ts";
import { openTelemetrySpans } from "../../formats/import/spans/formats.ts";
import { decodeOtlp } from "../../formats/import/spans/otlp-protobuf.ts";
import type { Span } from "../../formats/import/spans/span.ts";
import { isObject, parseJson, type Json } from "../../run/json.ts";
import { messageOf } from "../../run/words.ts";
import { HttpRefusal } from "../server/answer.ts";

export const PROTOBUF = "application/x-protobuf";

export function isProtobuf({ headers }: IncomingMessage): boolean {
  return /^application\/(?:x-)?protobuf/i.test(headers["content-type"] ?? "");
}

/** The spans of an OTLP/HTTP request, in the encoding that its headers name. */
export async function readExport(request: IncomingMessage, mostBytes: number): Promise<Span[]> {
  const type = request.headers["content-type"]?.toLowerCase() ?? "";
  const isJson = type.startsWith("application/json");
  if (!isJson && !isProtobuf(request))
    throw new HttpRefusal(415, `Its Content-Type must be ${PROTOBUF} or application/json.`);

  const bytes = await bodyOf(request, mostBytes);
  try {
    return openTelemetrySpans(isJson ? parseExport(bytes) : decodeOtlp(bytes));
  } catch (error) {
    throw new HttpRefusal(400, messageOf(error));
  }
}

function parseExport(bytes: Buffer): Json {
  const record = parseJson(new TextDecoder().decode(bytes));
  // An export with no spans may be `{}`.
  if (!isObject(record) || (Object.keys(record).length > 0 && !Array.isArray(record.resourceSpans)))
    throw new Error("It is not OTLP/JSON, which is an object with a list of resourceSpans.");
  if (isDeeperThan(LIMITS.nesting, record))
    throw new Error(`It is nested more than ${LIMITS.nesting} levels deep.`);
  return record;
}

async function bodyOf(request: IncomingMessage, mostBytes: number): Promise<Buffer> {
  const tooLarge = () => new HttpRefusal(413, `It is over ${mostBytes / 1e6} MB. Export smaller batches.`);
  const encoding = request.headers["content-encoding"]?.toLowerCase() ?? "identity";
  if (encoding !== "identity" && encoding !== "gzip")
    throw new HttpRefusal(415, "Its Content-Encoding must be gzip, or left out.");

  const pieces: Buffer[] = [];
  let size = 0;
  // It is read to its end, or the exporter would see a broken connection and send it again.
  for await (const piece of request as AsyncIterable<Buffer>)
    if ((size += piece.length) <= mostBytes) pieces.push(piece);
  if (size > mostBytes) throw tooLarge();

  const bytes = Buffer.concat(pieces);
  if (encoding === "identity") return bytes;
  return promisify(gunzip)(bytes, { maxOutputLength: mostBytes }).catch((error: unknown) => {
    throw error instanceof RangeError
      ? tooLarge()
      : new HttpRefusal(400, "Its gzip data is damaged or cut short.");
  });
}
