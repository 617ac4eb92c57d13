import { afterEach, expect, it, vi } from "vitest";
import { BLANK_TOOL, startScenario } from "../../course/scenarios/own/own-scenario.ts";
import { problemsOf } from "../../course/scenarios/own/problems.ts";
import { WIKIPEDIA_TOOLS } from "../../course/scenarios/own/ready-made.ts";
import { BLANK_REQUEST } from "./http.ts";
import { toolOf } from "./own-tool.ts";
import { startToolServer } from "./testing/servers.ts";

const servers = [];
const serve = async (answer) => servers[servers.push(await startToolServer(answer)) - 1];
afterEach(() => {
  for (const server of servers.splice(0)) server.close();
  vi.restoreAllMocks();
});

const parameters = '{ "type": "object", "properties": { "id": {} } }';
const requesting = (http) => ({
  ...BLANK_TOOL,
  name: "get",
  parameters,
  http: { ...BLANK_REQUEST, ...http },
});
const call = (own, args = {}) =>
  toolOf(own, { secretFor: () => "s3cr/t" }).run(args, { signal: new AbortController().signal });

it("fills in the address, headers and body, and hides a secret that the server echoes", async () => {
  const { origin, requests } = await serve(({ headers }) => `Hello, ${headers.authorization}`);
  const own = requesting({
    method: "POST",
    url: `${origin}/orders/{{id}}?q={{id}}`,
    headers: "Authorization: Bearer {{secret}}",
    body: '{ "id": {{id}}, "note": "For {{id}}" }',
  });
  const id = 'a/b?c="{{secret}}"';
  expect(await call(own, { id, secret: "other" })).toEqual({ status: "ok", text: "Hello, Bearer [secret]" });
  expect(requests[0].url).toBe(`/orders/${encodeURIComponent(id)}?q=${encodeURIComponent(id)}`);
  expect(requests[0].headers.authorization).toBe("Bearer s3cr/t");
  expect(JSON.parse(requests[0].body)).toEqual({ id, note: `For ${id}` });
});

it("goes nowhere but where its template says", async () => {
  const elsewhere = await serve();
  const { origin, requests } = await serve((_, response) =>
    response.writeHead(302, { location: elsewhere.origin }).end(),
  );
  const own = requesting({ url: `${origin}/orders/{{id}}` });
  expect(await call(own, { id: ".." })).toMatchObject({ status: "error" });
  expect(requests).toEqual([]);
  expect(await call(own, { id: 1 })).toMatchObject({ text: expect.stringContaining("redirect") });
  expect(elsewhere.requests).toEqual([]);
});

it.each([
  [{ url: "https://{{id}}.example.com/" }, "url", "Write the server's name out"],
  [{ url: "https://example.com{{id}}" }, "url", "Write the server's name out"],
  [{ url: "file:///etc/{{id}}" }, "url", "server's name"],
  [{ url: "https://me:pw@example.com/" }, "url", "Leave the password out"],
  [{ url: "https://example.com/{{di}}" }, "url", "{{di}} stands for nothing"],
  [{ url: "https://example.com/{{id}" }, "url", "has no }}"],
  [{ url: "https://example.com/", headers: "Bearer x" }, "headers", "Name: value"],
  [{ url: "https://example.com/", method: "POST", body: "id={{id}}" }, "body", "must be JSON"],
])("names the fault in %j", (http, field, words) => {
  const problems = problemsOf({ ...startScenario(), request: "Go.", tools: [requesting(http)] });
  expect([...problems]).toEqual([[`tools.0.http.${field}`, expect.stringContaining(words)]]);
});

it("gives a clear error for a server that fails, never stops sending or hangs", async () => {
  const { origin } = await serve(({ url }, response) => {
    if (url === "/403") response.writeHead(403).end("Not yours.");
    if (url !== "/endless") return;
    const timer = setInterval(() => response.write("x".repeat(200_000)), 1);
    response.on("close", () => clearInterval(timer));
  });
  const at = (path) => call(requesting({ url: origin + path }));
  expect(await at("/403")).toEqual({ status: "error", text: "HTTP 403: Not yours." });
  expect(await at("/endless")).toMatchObject({
    status: "error",
    text: expect.stringContaining("Ask for less"),
  });
  vi.spyOn(AbortSignal, "timeout").mockReturnValue(AbortSignal.timeout(20));
  expect(await at("/hang")).toEqual({ status: "lost", text: `${origin} gave no answer in 30 s.` });
});

it("reads Wikipedia's replies, in the form that its API documents", async () => {
  const hit = { ns: 0, title: "Ada Lovelace", pageid: 974, snippet: "Augusta <span>Ada</span> King" };
  const pages = {
    "Ada Lovelace": { pageid: 974, ns: 0, title: "Ada Lovelace", extract: "She was born in 1815." },
    Nobody: { ns: 0, title: "Nobody", missing: true },
  };
  const { origin, requests } = await serve(({ url }) => {
    const title = new URL(url, "http://x").searchParams.get("titles");
    return JSON.stringify({
      batchcomplete: true,
      query: title ? { pages: [pages[title]] } : { search: [hit] },
    });
  });
  const [search, read] = WIKIPEDIA_TOOLS.map((tool) => ({
    ...tool,
    http: { ...tool.http, url: tool.http.url.replace("https://en.wikipedia.org", origin) },
  }));
  expect(JSON.parse((await call(search, { query: "Ada & Babbage" })).text)).toEqual([hit]);
  expect(requests[0].url).toMatch(/origin=\*.*srsearch=Ada%20%26%20Babbage$/);
  expect((await call(read, { title: "Ada Lovelace" })).text).toBe("She was born in 1815.");
  expect((await call(read, { title: "Nobody" })).text).toContain('"missing":true');
});
