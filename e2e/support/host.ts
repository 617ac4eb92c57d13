import { once } from "node:events";
import { cpSync } from "node:fs";
import { createServer } from "node:http";
import sirv from "sirv";

const SUB_PATH = "/course/loopscope/";

/** A static host that serves a copy of the built app from a sub-path. The copy in `folder` may be changed. */
export async function startHost(folder) {
  cpSync("dist/app", folder, { recursive: true });
  const files = sirv(folder, { dev: true });
  const server = createServer((request, response) => {
    if (!request.url.startsWith(SUB_PATH)) return void response.writeHead(404).end();
    request.url = request.url.slice(SUB_PATH.length - 1);
    files(request, response);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    folder,
    urlAt: (name = "127.0.0.1") => `http://${name}:${server.address().port}${SUB_PATH}`,
    close() {
      server.close();
      server.closeAllConnections();
    },
  };
}
