import { once } from "node:events";
import type { IncomingMessage, OutgoingHttpHeaders, ServerResponse } from "node:http";
import type { JsonObject } from "../../run/json.ts";
import { chunksOf, type Body } from "./body.ts";
import { stringifyExact } from "./exact-json.ts";
import { frameOf } from "./sse.ts";
import { headersOf, isOfBytes } from "./upstream.ts";
import { errorBody } from "./wires/wire.ts";

/** A held reply is followed by a sign of life at most this often, and only while the upstream gives one. */
const KEEP_ALIVE_MS = 250;

export interface Head {
  status: number;
  reason?: string;
  headers: OutgoingHttpHeaders;
}

export function headOf(response: IncomingMessage, { isRewritten = false } = {}): Head {
  const headers = headersOf(response, isRewritten ? isOfBytes : undefined);
  return { status: response.statusCode ?? 502, reason: response.statusMessage, headers };
}

export function plainHead(isStream: boolean): Head {
  return { status: 200, headers: { "content-type": isStream ? "text/event-stream" : "application/json" } };
}

/** The client's end of one request. */
export class Client {
  /** Aborted once the client has its whole response, or has hung up. */
  readonly gone: AbortSignal;
  readonly #response: ServerResponse;
  #wroteAtMs = performance.now();

  constructor(response: ServerResponse) {
    const controller = new AbortController();
    this.#response = response;
    this.gone = controller.signal;
    response.once("close", () => controller.abort("The client hung up."));
  }

  get hasStarted(): boolean {
    return this.#response.headersSent;
  }

  start({ status, reason, headers }: Head): void {
    if (!this.hasStarted) this.#response.writeHead(status, reason, headers);
  }

  /** Sends the head without waiting for the body. */
  open(head: Head): void {
    if (this.hasStarted) return;
    this.start(head);
    this.#response.flushHeaders();
  }

  /** Resolves when the client is ready for more. */
  async write(bytes: Buffer | string): Promise<void> {
    this.#wroteAtMs = performance.now();
    if (!this.#response.write(bytes)) await once(this.#response, "drain", { signal: this.gone });
  }

  async keepAlive(head: Head, frame: () => string): Promise<void> {
    if (performance.now() - this.#wroteAtMs < KEEP_ALIVE_MS) return;
    this.start(head);
    await this.write(frame());
  }

  /** Where the body breaks off, so does the response, as it would without the proxy. */
  async send(head: Head, body: Body): Promise<void> {
    if (body.rest && body.bytes.length === 0) this.open(head);
    this.start(head);
    if (!body.rest) return void this.#response.end(body.bytes);
    try {
      for await (const chunk of chunksOf(body)) await this.write(chunk);
      this.#response.end();
    } catch {
      this.#response.socket?.destroySoon();
    }
  }

  /** Once a stream has started, an error can only be one of its events. */
  fail(status: number, type: string, message: string, more?: JsonObject): void {
    const body = errorBody(type, message, more);
    if (this.hasStarted)
      return void this.#response.end(frameOf({ ...body, message, code: type, sequence_number: 0 }));
    const isFinal = status < 429 && { "x-should-retry": "false" };
    this.start({ status, headers: { "content-type": "application/json", ...isFinal } });
    this.#response.end(stringifyExact(body));
  }

  hangUp(): void {
    this.#response.destroy();
  }
}
