import { once } from "node:events";
import { request } from "node:http";
import { onTestFinished } from "vitest";
import { choosePreset } from "../../engine/presets.ts";
import { FEED_ROUTES, TOKEN_HEADER } from "../../formats/watch-feed.ts";
import { FileJournal } from "../journal/journal.ts";
import { OutFolder } from "../journal/out-folder.ts";
import { LIMITS } from "../traces/limits.ts";
import { startWatch } from "../watch.ts";
import { scratchFolder } from "./folders.ts";

/** A whole watch on a free port. It has no upstream unless it is given one. */
export async function watching({ folder = scratchFolder(), limits = {}, host = "127.0.0.1", ...setup } = {}) {
  const problems = [];
  const report = (problem) => problems.push(problem);
  const out = new OutFolder(folder, report);
  const journal = new FileJournal(out);
  const inForce = { policy: { name: "loops-only", ...choosePreset("loops-only") }, policyProblem: null };
  const watch = await startWatch({
    listen: (server) => once(server.listen(0, host), "listening"),
    upstreams: {
      openai: new URL("http://upstream.invalid/v1"),
      anthropic: new URL("http://upstream.invalid"),
    },
    mode: "observe",
    policy: () => inForce,
    following: [],
    command: null,
    app: (_, response) => void response.end("the app"),
    limits: { ...LIMITS, ...limits },
    host,
    out,
    journal,
    report,
    ...setup,
  });
  let closed;
  const close = () => (closed ??= watch.close());
  onTestFinished(close);
  const { port, searchParams } = new URL(watch.link);
  const token = searchParams.get("token");

  /** Unlike `fetch`, it lets a test set any header. A body is sent chunked. */
  async function send(path, { method = "GET", headers = {}, body } = {}) {
    const sent = request({ host: "127.0.0.1", port, path, method, headers });
    if (body !== undefined) sent.write(body);
    const [response] = await once(sent.end(), "response");
    const text = Buffer.concat(await response.toArray()).toString();
    return { status: response.statusCode, type: response.headers["content-type"], text };
  }

  const feed = async (route) =>
    JSON.parse((await send(`/${route}`, { headers: { [TOKEN_HEADER]: token } })).text);
  const post = (body, headers = {}) =>
    send("/v1/traces", { method: "POST", body, headers: { "content-type": "application/json", ...headers } });
  const runs = async () => (await journal.runIdsSince(0)).map((id) => journal.read(id));
  const changes = (cursor?) => feed(FEED_ROUTES.changes(cursor));
  return { ...watch, close, folder, journal, problems, token, send, feed, post, runs, changes };
}
