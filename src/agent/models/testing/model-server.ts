import { once } from "node:events";
import { createServer } from "node:http";
import { text as readText } from "node:stream/consumers";
import { WIRE_FORMATS } from "./wire-formats.ts";

const MODELS = ["small", "large"];
const CORS = { "access-control-allow-origin": "*", "access-control-allow-headers": "*, authorization" };

/**
 * A model server on loopback. `script` gets each request's body and number, and gives a turn (see the wire
 * formats), which may have an `ending` of "reset", "close" or "hang", or else `{ status, message, headers, metadata }`.
 * A turn's `stream` is sent in place of what its wire format would make.
 * A turn may also be a function, which writes the response itself.
 */
export async function startModelServer(script, { cors = true, key = "" } = {}) {
  const requests = [];
  const server = createServer((request, response) => void answer(request, response));

  async function answer(request, response) {
    const headers = cors ? CORS : {};
    if (request.method === "GET" && /\/(models|key)/.test(request.url)) {
      const isAllowed = JSON.stringify(request.headers).includes(key);
      const list = request.headers["x-goog-api-key"]
        ? { models: MODELS.map((id) => ({ name: `models/${id}` })) }
        : { data: MODELS.map((id) => ({ id })) };
      return void response
        .writeHead(isAllowed ? 200 : 401, headers)
        .end(JSON.stringify(isAllowed ? list : { error: { message: "Bad key." } }));
    }
    if (request.method !== "POST")
      return void response.writeHead(request.method === "OPTIONS" ? 204 : 404, headers).end();

    const body = JSON.parse(await readText(request));
    const logged = { path: request.url, headers: request.headers, body, isClosed: false };
    response.on("close", () => (logged.isClosed = true));
    const turn = await script(body, requests.push(logged) - 1);
    if (typeof turn === "function") return void turn(response.setHeaders(new Headers(headers)));
    if (turn.status) {
      response.writeHead(turn.status, { ...headers, "content-type": "application/json", ...turn.headers });
      const error = {
        message: turn.message ?? "No.",
        type: "error",
        code: turn.status,
        status: "ERROR",
        metadata: turn.metadata,
      };
      return void response.end(JSON.stringify({ type: "error", error }));
    }

    const [, format] = Object.entries(WIRE_FORMATS).find(([path]) => request.url.includes(path));
    const calls = (turn.calls ?? []).map((call, n) => ({ id: `call_${requests.length}_${n}`, ...call }));
    const stream = turn.stream ?? format({ text: "", usage: { input: 300, output: 20 }, ...turn, calls });
    const send = (events) =>
      events.map((one) => `data: ${typeof one === "string" ? one : JSON.stringify(one)}\n\n`).join("");
    response.writeHead(200, { ...headers, "content-type": "text/event-stream" });
    await new Promise((resolve) => response.write(send(stream.body), resolve));
    if (turn.ending === "reset") response.socket.end();
    else if (turn.ending !== "hang") response.end(turn.ending === "close" ? "" : send(stream.end));
  }

  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    baseUrl: `http://127.0.0.1:${server.address().port}/v1`,
    requests,
    close() {
      server.closeAllConnections();
      server.close();
    },
  };
}

export const calling = (tool, args) => ({
  calls: [{ tool, args: typeof args === "string" ? args : JSON.stringify(args) }],
});
