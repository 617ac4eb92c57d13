import { once } from "node:events";
import { request as httpRequest } from "node:http";
import { buffer } from "node:stream/consumers";
import { gzipSync } from "node:zlib";
import { describe, expect, it, vi } from "vitest";
import { eventsOf } from "../../run/events.ts";
import { totalsOf } from "../../run/totals.ts";
import { AGENTS, KEY } from "../testing/agents.ts";
import { CHAT_PATH, chatBody, step, steps, user } from "../testing/requests.ts";
import { calling } from "../testing/upstream.js";
import { verdictsOf, watching } from "../testing/watching.ts";
import { routeOf } from "./route.ts";

const TASK = [user("What is the refund policy?")];
const REPLY = { text: "Un café ☕", ...calling("search", { query: "refunds" }) };
const BODIES = {
  [CHAT_PATH]: chatBody(TASK, { stream_options: { include_usage: true } }),
  "/openai/v1/responses": { model: "gpt-4o", input: "What is the refund policy?" },
  "/anthropic/v1/messages?beta=true": { model: "claude-sonnet-4-6", messages: TASK },
};
const WHOLE = JSON.stringify({ choices: [{ message: { role: "assistant", content: "Five days." } }] });
const STREAM = `: hello\r\n\r\ndata: {"choices":[{"delta":{"content":"café ☕"},"finish_reason":"stop"}]}\r\n\r\ndata: [DONE]\r\n\r\n`;
const repliesOf = (watch) =>
  watch.runs().flatMap(({ events }) => eventsOf(events, "model-replied").map(({ text }) => text));

/** Unlike `fetch`, it sends any path and header, and gives the bytes as they came. */
async function raw(watch, path, { body, ...options } = {}) {
  const [response] = await once(
    httpRequest(watch.url, { path, method: "POST", ...options }).end(body),
    "response",
  );
  return { status: response.statusCode, headers: response.headers, bytes: await buffer(response) };
}

describe.each(["observe", "enforce"])("set to %s", (mode) => {
  it.each(
    Object.keys(BODIES).flatMap((path) => [
      [path, false],
      [path, true],
    ]),
  )("changes no byte of %s, streamed: %s", async (path, stream) => {
    const watch = await watching(() => REPLY, { mode });
    const sent = JSON.stringify({ ...BODIES[path], stream }, null, 3);
    const headers = { "anthropic-beta": "x", authorization: `Bearer ${KEY}` };
    const got = await (
      await watch.post(path, sent, { headers: { ...headers, "x-loopscope-run": "a" } })
    ).text();

    const [seen] = watch.upstream.requests;
    expect([seen.raw, seen.sent, repliesOf(watch)]).toEqual([sent, got, [REPLY.text]]);
    expect(seen).toMatchObject({ path: path.replace(/^\/\w+/, ""), headers });
    expect(seen.headers).not.toHaveProperty("x-loopscope-run");
  });

  it("asks for a stream's usage, and takes that chunk out again", async () => {
    const watch = await watching(() => REPLY, { mode });
    const sent = JSON.stringify(chatBody(TASK, { stream: true })).replace("{", '{"seed":9007199254740993,');
    const got = await (await watch.post(CHAT_PATH, sent)).text();

    const [seen] = watch.upstream.requests;
    expect(seen.raw.replace(',"stream_options":{"include_usage":true}', "")).toBe(sent);
    expect(got).toBe(seen.sent.replace(/data: .*"choices":\[\].*\n\n/, ""));
    expect(totalsOf(watch.runs()[0].events).inputTokens).toBe(300);
  });

  it("asks again without that where the upstream rejects it", async () => {
    const watch = await watching(
      ({ body }) => (body.stream_options ? { status: 400, message: "Unknown: stream_options" } : REPLY),
      { mode },
    );
    expect(await (await watch.post(CHAT_PATH, chatBody(TASK, { stream: true }))).text()).toBe(
      watch.upstream.requests[1].sent,
    );
    expect(eventsOf(watch.runs()[0].events, "model-replied")[0].estimated).toBe(true);
  });

  it("reads a stream that comes a byte at a time", async () => {
    const script = () => async (response) => {
      response.writeHead(200, { "content-type": "text/event-stream" });
      for (const byte of Buffer.from(STREAM))
        await new Promise((resolve) => response.write(Buffer.of(byte), () => setImmediate(resolve)));
      response.end();
    };
    const watch = await watching(script, { mode });
    expect(await (await watch.post(CHAT_PATH, chatBody(TASK, { stream: true }))).text()).toBe(STREAM);
    expect(repliesOf(watch)).toEqual(["café ☕"]);
  });

  it("reads zipped replies", async () => {
    const script =
      ({ body }) =>
      (response) => {
        const type = body.stream ? "text/event-stream" : "application/json";
        response
          .writeHead(200, { "content-type": type, "content-encoding": "gzip" })
          .end(gzipSync(body.stream ? STREAM : WHOLE));
      };
    const watch = await watching(script, { mode });
    expect((await raw(watch, CHAT_PATH, { body: JSON.stringify(chatBody(TASK)) })).bytes).toEqual(
      gzipSync(WHOLE),
    );
    expect(await (await watch.post(CHAT_PATH, chatBody(TASK, { stream: true }))).text()).toBe(STREAM);
    expect(repliesOf(watch)).toEqual(["Five days.", "café ☕"]);
  });

  it("passes on an upstream's error as it was, and stores no key that it or a tool quotes", async () => {
    const turns = [REPLY, { status: 401, message: `Bad key: ${KEY}`, headers: { "retry-after": "7" } }];
    const watch = await watching(() => turns.shift(), { mode });
    const options = { headers: { "x-api-key": KEY }, result: `API_KEY=${KEY}` };
    const { response, error } = await step(watch, (await step(watch, TASK, options)).next, options);

    expect([response.status, response.headers.get("retry-after"), error.message]).toEqual([
      401,
      "7",
      `Bad key: ${KEY}`,
    ]);
    expect(watch.upstream.requests[1].results).toEqual([`API_KEY=${KEY}`]);
    expect(watch.runs()[0].events.at(-1)).toMatchObject({
      message: expect.stringMatching(/^401: Bad key: \[secret \w+\]$/),
      charge: null,
    });
    expect(watch.journal.text()).not.toContain(KEY);
  });

  it("breaks off a stream where the upstream does", async () => {
    const script = () => (response) =>
      response
        .writeHead(200, { "content-type": "text/event-stream" })
        .write(": hello\n\n", () => response.destroy());
    const watch = await watching(script, { mode });
    await expect((await watch.post(CHAT_PATH, chatBody(TASK, { stream: true }))).text()).rejects.toThrow(
      "terminated",
    );
    expect(watch.runs()[0].events.at(-1).message).toBe("The stream broke off.");
  });

  it.each([
    ["is not a JSON object", '{"messages": ['],
    ["has no messages", '{"messages": 7}'],
    ["asks for several choices", JSON.stringify(chatBody(TASK, { n: 2 }))],
    ["is larger than 0.1 MB", JSON.stringify(chatBody([user("x".repeat(300_000))]))],
  ])("forwards a request that %s, and says so once", async (why, sent) => {
    const watch = await watching(() => REPLY, { mode, limits: { bodyBytes: 100_000 } });
    await watch.post(CHAT_PATH, sent);
    const got = await (await watch.post(CHAT_PATH, sent)).text();
    expect(watch.upstream.requests[1]).toMatchObject({ raw: sent, sent: got });
    expect([watch.problems, watch.runs()]).toEqual([[expect.stringContaining(why)], []]);
  });

  it.each([
    ["is a page", false, () => (response) => response.end("<html>")],
    ["is too large", false, () => ({ text: "x ".repeat(200_000) })],
    ["is too long a stream", true, () => ({ text: "x ".repeat(200_000) })],
  ])("forwards a reply that %s, and says so", async (_, stream, script) => {
    const watch = await watching(script, { mode, limits: { bodyBytes: 100_000 } });
    const got = await (await watch.post(CHAT_PATH, { ...BODIES[CHAT_PATH], stream })).text();
    expect(got).toBe(watch.upstream.requests[0].sent || "<html>");
    expect(watch.problems).toEqual([expect.stringContaining("passed on unwatched")]);
  });

  it.each([1, 2])("answers although its own write %i fails", async (failing) => {
    const watch = await watching(() => REPLY, { mode });
    let writes = 0;
    watch.journal.append = () => {
      if (++writes === failing) throw new Error("A fault.");
    };
    expect((await step(watch, TASK)).message.content).toBe(REPLY.text);
    expect([watch.upstream.requests.length, watch.problems]).toEqual([
      1,
      [expect.stringContaining("A fault.")],
    ]);
  });
});

it("reads a request in zstd, as Codex sends it", async () => {
  const json = Buffer.from(JSON.stringify(BODIES["/openai/v1/responses"]));
  const block = (json.length << 3) | 1;
  const frame = Buffer.concat([
    Buffer.of(0x28, 0xb5, 0x2f, 0xfd, 0x20, json.length, block & 255, block >> 8, 0),
    json,
  ]);
  const watch = await watching(() => REPLY);
  await watch.post("/openai/v1/responses", frame, { headers: { "content-encoding": "zstd" } });
  expect(watch.runs()[0].title).toBe("What is the refund policy?");
  expect(watch.upstream.requests[0].headers).toMatchObject({
    "content-encoding": "zstd",
    "content-length": `${frame.length}`,
  });
});

it("passes any other route through, and turns WebSockets away", async () => {
  const watch = await watching(() => REPLY);
  const counted = await watch.post("/anthropic/v1/messages/count_tokens", '{"n":9007199254740993}');
  expect(await counted.json()).toEqual({ path: "/v1/messages/count_tokens", raw: '{"n":9007199254740993}' });
  expect(await (await fetch(`${watch.url}/openai/v1/models?limit=1`)).json()).toEqual({
    path: "/v1/models?limit=1",
    raw: "",
  });
  const headers = { connection: "upgrade", upgrade: "websocket" };
  expect((await raw(watch, "/openai/v1/responses", { method: "GET", headers })).status).toBe(426);
  expect([watch.runs(), watch.problems]).toEqual([[], []]);
});

it("lets no request choose its upstream", async () => {
  const [watch, other] = [await watching(() => REPLY), await watching(() => REPLY)];
  const { host } = new URL(other.upstream.url);
  for (const path of [`/anthropic//${host}/x`, `/anthropic/@${host}/x`, `/openai/v1/http://${host}/x`])
    await raw(watch, path, { headers: { "x-forwarded-host": host, host } });
  for (const path of ["/openai/v1/../admin", "/openai/v1/%2e%2E/admin"])
    expect((await raw(watch, path)).status).toBe(400);

  expect(other.upstream.requests).toEqual([]);
  expect(watch.upstream.requests.map(({ headers }) => `http://${headers.host}`)).toEqual(
    Array(3).fill(watch.upstream.url),
  );
});

it.each([
  [
    "/openai/v1/responses?a=1",
    "https://example.com/backend-api/codex/?v=2",
    "/backend-api/codex/responses?v=2&a=1",
  ],
  ["/anthropic/messages", "https://example.com/gateway", "/gateway/v1/messages"],
  ["/anthropic/v1/messages", "https://example.com/v1", "/v1/messages"],
])("sends %s under %s", (target, address, path) => {
  const upstream = new URL(address);
  expect(routeOf("POST", target, { openai: upstream, anthropic: upstream })).toMatchObject({
    path,
    wire: expect.anything(),
  });
});

it("answers 502 where the upstream is down", async () => {
  const watch = await watching(() => REPLY);
  watch.upstream.close();
  const { response, error } = await step(watch, TASK);
  expect([response.status, watch.problems]).toEqual([502, [error.message]]);
  expect(error.message).toContain(watch.upstream.url);
});

it("forwards a request past the limit of calls in flight, and records those in flight when it closes", async () => {
  const turns = [() => {}, REPLY];
  const watch = await watching(() => turns.shift(), { limits: { callsInFlight: 1 } });
  const hung = step(watch, TASK);
  await vi.waitFor(() => expect(turns).toHaveLength(1));
  expect((await step(watch, TASK)).message.content).toBe(REPLY.text);
  await watch.proxy.close();

  expect([(await hung).response.status, watch.problems]).toEqual([
    502,
    [expect.stringContaining("in flight")],
  ]);
  expect(watch.runs().map(({ events }) => events.at(-1).message)).toEqual(["Loopscope was closed."]);
});

it("stores no secret of its own environment, and takes calls with different secrets for different calls", async () => {
  const secrets = { DB_PASSWORD: "correct-horse-battery", OLD_PASSWORD: "tr0ub4dor-and-three" };
  const tried = [...Object.values(secrets), "sk-proj-aaaaaaaaaaaa", "sk-proj-bbbbbbbbbbbb"];
  const watch = await watching(({ results }) => calling("search", { key: tried[results.length] }), {
    secrets,
  });
  await steps(watch, 4, [user(`Try ${tried.join(" or ")}.`)], { result: tried.join() });
  for (const secret of tried) expect(watch.journal.text()).not.toContain(secret);
  expect(verdictsOf(watch.runs()[0]).filter((verdict) => verdict.startsWith("duplicate"))).toEqual([]);
});

it("keeps only a mark of a screenshot in a tool's result", async () => {
  const shot = (n) => [
    { type: "image", source: { type: "base64", media_type: "image/png", data: `${n}AbC`.repeat(50_000) } },
  ];
  const watch = await watching(
    ({ results }) => (results.length < 2 ? calling("screenshot") : { text: "Done." }),
    { mode: "observe" },
  );
  let shots = 0;
  await AGENTS["Anthropic Messages"](watch.url, { tools: { screenshot: () => shot((shots += 1)) } })("Look.");
  const texts = eventsOf(watch.runs()[0].events, "tool-returned").map(({ text }) => text);
  expect(new Set(texts).size).toBe(2);
  expect(watch.journal.text().length).toBeLessThan(20_000);
});
