/** Node's `fetch` unzips, follows redirects and gives up after 300 seconds, none of which a proxy may do. */
import http, { type IncomingMessage, type OutgoingHttpHeaders } from "node:http";
import https from "node:https";
import { pipeline } from "node:stream";
import { HttpProxyAgent } from "http-proxy-agent";
import { HttpsProxyAgent } from "https-proxy-agent";
import { chunksOf, type Body } from "./body.ts";
import { companyProxyFor } from "./company-proxy.ts";
import type { Route } from "./route.ts";

const HOP_BY_HOP = /^(connection|keep-alive|proxy-.*|te|trailer|transfer-encoding|upgrade)$/;
const FOR_THE_PROXY = /^(host|expect|x-loopscope-.*)$/;
/** Many servers close a connection after five idle seconds, and a request that meets the closing is lost. */
const POOL = { keepAlive: true, timeout: 4000, maxFreeSockets: 1024 };

/** Sends the client's request with a body: the one that it came with, or an edited one as text. */
export type Send = (body: Body | string) => Promise<IncomingMessage>;

export class Upstreams {
  /** By the upstream's origin. */
  readonly #agents = new Map<string, http.Agent>();

  senderFor(request: IncomingMessage, { upstream, path }: Route, signal: AbortSignal): Send {
    const client = upstream.protocol === "https:" ? https : http;
    return (body) =>
      new Promise((resolve, reject) => {
        const agent = this.#agents.get(upstream.origin) ?? agentFor(upstream);
        this.#agents.set(upstream.origin, agent);
        const isEdited = typeof body === "string";
        const headers = headersOf(
          request,
          (name) => FOR_THE_PROXY.test(name) || (isEdited && isOfBytes(name)),
        );
        // Node would send a body of unknown length unframed with some methods, such as DELETE.
        if (!isEdited && body.rest && !headers["content-length"]) headers["transfer-encoding"] = "chunked";
        const sent = client.request(
          upstream,
          { method: request.method, path, headers, agent, signal },
          resolve,
        );
        sent.on("error", reject);
        if (isEdited) sent.end(body);
        else if (!body.rest) sent.end(body.bytes);
        else pipeline(chunksOf(body), sent, (error) => error && reject(error));
      });
  }

  close(): void {
    for (const agent of this.#agents.values()) agent.destroy();
  }
}

function agentFor(upstream: URL): http.Agent {
  const proxy = companyProxyFor(upstream);
  if (upstream.protocol === "https:") return proxy ? new HttpsProxyAgent(proxy, POOL) : new https.Agent(POOL);
  return proxy ? new HttpProxyAgent(proxy, POOL) : new http.Agent(POOL);
}

/** The headers to pass on. */
export function headersOf(
  message: IncomingMessage,
  isDropped?: (name: string) => boolean,
): OutgoingHttpHeaders {
  const entries = Object.entries(message.headersDistinct);
  return Object.fromEntries(entries.filter(([name]) => !HOP_BY_HOP.test(name) && !isDropped?.(name)));
}

/** Whether a header is true only of the body's original bytes. */
export function isOfBytes(name: string): boolean {
  return name === "content-length" || name === "content-encoding";
}
