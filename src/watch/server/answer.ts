import type { IncomingMessage, ServerResponse } from "node:http";
import type { FeedError } from "../../formats/watch-feed.ts";

export type Handler = (request: IncomingMessage, response: ServerResponse) => void | Promise<void>;

/** Thrown by a route to turn a request down. */
export class HttpRefusal extends Error {
  readonly status: number;

  constructor(status: number, message: string) {
    super(message);
    this.status = status;
  }
}

export function sendJson(response: ServerResponse, value: unknown, status = 200): void {
  const body = JSON.stringify(value);
  response.writeHead(status, {
    "Content-Type": "application/json",
    "Content-Length": Buffer.byteLength(body),
    "Cache-Control": "no-store",
    "X-Content-Type-Options": "nosniff",
  });
  response.end(body);
}

/** The providers' clients show the message of an error in this shape. */
export function sendRefusal(response: ServerResponse, { status, message }: HttpRefusal): void {
  if (response.headersSent) response.destroy();
  else sendJson(response, { error: { message } } satisfies FeedError, status);
}
