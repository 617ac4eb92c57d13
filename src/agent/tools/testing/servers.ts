import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";

/** A server on loopback. `answer` gets each request and its response, and may give the body to send. */
export async function startToolServer(answer = () => "Done.", { cors = true } = {}) {
  const requests = [];
  const server = createServer((request, response) => void serve(request, response));
  async function serve(request, response) {
    if (cors)
      response.setHeaders(
        new Headers({
          "access-control-allow-origin": "*",
          "access-control-allow-headers": "*, authorization",
        }),
      );
    const { method, url, headers } = request;
    if (method === "OPTIONS") return void response.end();
    requests.push({ method, url, headers, body: await text(request) });
    const body = answer(requests.at(-1), response);
    if (typeof body === "string") response.end(body);
  }
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    origin: `http://127.0.0.1:${server.address().port}`,
    requests,
    close() {
      server.closeAllConnections();
      server.close();
    },
  };
}

/** MCP's reference server, which has a tool of every sort. */
export async function startEverything(port) {
  if (!port) {
    const free = await startToolServer();
    free.close();
    return startEverything(new URL(free.origin).port);
  }
  const main = "node_modules/@modelcontextprotocol/server-everything/dist/index.js";
  const child = spawn(process.execPath, [main, "streamableHttp"], {
    env: { PORT: port },
    stdio: ["ignore", "ignore", "pipe"],
  });
  for await (const chunk of child.stderr.iterator({ destroyOnReturn: false }))
    if (String(chunk).includes("listening")) break;
  child.stderr.resume();
  return {
    port,
    url: `http://127.0.0.1:${port}/mcp`,
    async close() {
      if (child.kill("SIGKILL")) await once(child, "exit");
    },
  };
}
