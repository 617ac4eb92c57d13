/** An exporter reads an answer in the encoding that it sent. Field numbers are from OTLP's and gRPC's `.proto` files. */
import type { IncomingMessage, ServerResponse } from "node:http";
import { PbfWriter } from "pbf";
import { sendJson, type HttpRefusal } from "../server/answer.ts";
import { isProtobuf, PROTOBUF } from "./otlp-request.ts";

export interface PartialSuccess {
  rejectedSpans: number;
  errorMessage: string;
}

export function sendExported(
  request: IncomingMessage,
  response: ServerResponse,
  partial: PartialSuccess | undefined,
): void {
  if (!isProtobuf(request))
    return sendJson(
      response,
      partial ? { partialSuccess: { ...partial, rejectedSpans: String(partial.rejectedSpans) } } : {},
    );
  const pbf = new PbfWriter();
  if (partial) pbf.writeMessage(1, writePartial, partial);
  sendProtobuf(response, 200, pbf);
}

/** The body is a `google.rpc.Status`. */
export function sendStatus(
  request: IncomingMessage,
  response: ServerResponse,
  { status, message }: HttpRefusal,
): void {
  if (!isProtobuf(request)) return sendJson(response, { message }, status);
  const pbf = new PbfWriter();
  pbf.writeStringField(2, message);
  sendProtobuf(response, status, pbf);
}

function writePartial({ rejectedSpans, errorMessage }: PartialSuccess, pbf: PbfWriter): void {
  pbf.writeVarintField(1, rejectedSpans);
  pbf.writeStringField(2, errorMessage);
}

function sendProtobuf(response: ServerResponse, status: number, pbf: PbfWriter): void {
  const body = pbf.finish();
  response.writeHead(status, { "Content-Type": PROTOBUF, "Content-Length": body.length }).end(body);
}
