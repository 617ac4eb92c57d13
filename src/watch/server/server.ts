import { createServer, type IncomingMessage, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { messageOf } from "../../run/words.ts";
import { FOREIGN_HOST, isFromAnotherSite, isLoopback, namesLocalHost, takeToken } from "./access.ts";
import { HttpRefusal, sendRefusal, type Handler } from "./answer.ts";

/** Longer than clients keep an idle connection, so that none is closed just as a request is sent on it. */
const KEEP_ALIVE_MS = 600_000;

interface ServerSetup {
  /** The value of `--host`. */
  host: string;
  token: string;
  routes: Record<"proxy" | "otlp" | "feed" | "app", Handler>;
  report(problem: string): void;
}

export function createWatchServer(setup: ServerSetup): Server {
  const { host, token, routes } = setup;
  let isLocalOnly = true;

  function routeOf(request: IncomingMessage): Handler {
    // Beyond loopback its own names are unknown, and the token keeps out a page that borrows its address.
    if (isLocalOnly && !namesLocalHost(request, host)) throw new HttpRefusal(403, FOREIGN_HOST);
    if (isFromAnotherSite(request))
      throw new HttpRefusal(403, "Loopscope does not answer other sites' pages.");
    const hasToken = takeToken(request, token);
    const path = request.url?.split("?")[0] ?? "";
    const isFeed = path.startsWith("/feed/");
    if (!hasToken && (isFeed || !isLocalOnly))
      throw new HttpRefusal(
        401,
        "This needs the token. Use the link or address that `loopscope watch` printed.",
      );
    // Codex falls back to HTTP at once on this status. An offer of HTTP/2, which Java makes, is only ignored.
    if (/websocket/i.test(request.headers.upgrade ?? ""))
      throw new HttpRefusal(426, "Loopscope cannot watch WebSockets. Set the client to use HTTP.");

    if (isFeed) return routes.feed;
    if (/^\/(?:openai|anthropic|azure)\//.test(path)) return routes.proxy;
    if (path === "/v1/traces") return routes.otlp;
    if (request.method === "GET" || request.method === "HEAD") return routes.app;
    throw new HttpRefusal(404, "Loopscope takes requests at /openai/v1, /anthropic and /v1/traces.");
  }

  const handle: Handler = async (request, response) => {
    try {
      await routeOf(request)(request, response);
    } catch (error) {
      if (error instanceof HttpRefusal) return sendRefusal(response, error);
      if (!request.socket.destroyed) setup.report(`A request could not be answered. ${messageOf(error)}`);
      sendRefusal(response, new HttpRefusal(500, messageOf(error)));
    }
  };

  const server = createServer(
    { requestTimeout: 0, keepAliveTimeout: KEEP_ALIVE_MS },
    (request, response) => void handle(request, response),
  );
  return server.on("listening", () => (isLocalOnly = isLoopback((server.address() as AddressInfo).address)));
}
