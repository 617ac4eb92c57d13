import { once } from "node:events";
import { createServer } from "node:http";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { eventsOf } from "../../../run/events.ts";
import { virtualClock } from "../../clock.ts";
import { inTurn, runScripted, toolOf } from "../../testing/scripted.ts";
import { calling, startModelServer } from "../testing/model-server.ts";
import { WIRE_FORMATS } from "../testing/wire-formats.ts";
import { hostedModel } from "./hosted-model.ts";
import { listModels } from "./list-models.ts";

const KEY = "sk-test-0123456789";
const SEARCH = calling("search", { query: "returns" });
const ANSWER = { text: "You have 45 days." };
const PATHS = {
  compatible: "/chat/completions",
  openai: "/responses",
  anthropic: "/messages",
  google: ":streamGenerateContent",
};

/** The requests are real. The clock is virtual, so waits take no time. */
async function runOn(provider, script, { server: options, isLocalAccessDenied, ...more } = {}) {
  const server = await startModelServer(script, options);
  onTestFinished(() => server.close());
  const settings = { provider, baseUrl: server.baseUrl, apiKey: KEY, model: "test", protocol: "native" };
  const model = await hostedModel({ ...settings, isLocalAccessDenied });
  const run = await runScripted({ model, tools: [toolOf("search", "read", () => "45 days")], ...more });
  return { ...run, requests: server.requests, sentence: run.end.evidence.sentence };
}

const sse = (events) =>
  events.map((one) => `data: ${typeof one === "string" ? one : JSON.stringify(one)}\n\n`).join("");
const sending =
  (type, body, status = 200) =>
  (response) =>
    response.writeHead(status, { "content-type": type }).end(body);
const json = (body, status) => sending("application/json", JSON.stringify(body), status);
const streamOf = (provider, text) =>
  WIRE_FORMATS[PATHS[provider]]({ text, calls: [], usage: { input: 300, output: 20 } });

/** An ordinary reply, with one piece of its wire text replaced. */
function edited(provider, from, to) {
  const { body, end } = streamOf(provider, "I cannot help.");
  return sending("text/event-stream", sse([...body, ...end]).replaceAll(from, to));
}

const breakingWith = (provider, text, event) =>
  sending("text/event-stream", sse([...streamOf(provider, text).body, event]));

describe("a reply that the provider ends", () => {
  it.each([
    ["compatible", '"stop"', '"content_filter"', /content filter.*content_filter/],
    ["compatible", '"stop"', '"error"', /ended the reply with an error/],
    ["compatible", '"content":', '"refusal":', /refused.*refusal: I cannot help/],
    ["openai", "response.output_text.delta", "response.refusal.delta", /refusal: I cannot help/],
    [
      "openai",
      '"incomplete_details":null',
      '"incomplete_details":{"reason":"content_filter"}',
      /content_filter/,
    ],
    [
      "openai",
      '"response.completed","response":{',
      '"response.failed","sequence_number":9,"response":{"error":{"code":"invalid_prompt","message":"Bad prompt."},',
      /Bad prompt/,
    ],
    [
      "anthropic",
      '"end_turn"',
      '"refusal","stop_details":{"type":"refusal","explanation":"Against the policy."}',
      /refusal: Against the policy/,
    ],
    ["google", '"STOP"', '"SAFETY"', /content filter.*SAFETY/],
    ["google", '"STOP"', '"MALFORMED_FUNCTION_CALL","finishMessage":"No such call."', /CALL: No such call/],
    ["google", '"STOP"', '"OTHER"', /an error.*OTHER/],
  ])("fails at once on %s where %s is %s, and is charged its usage", async (provider, from, to, reason) => {
    const { end, sentence, requests, events } = await runOn(provider, inTurn(edited(provider, from, to)));
    expect([end.reason, sentence, requests.length]).toEqual(["failed", expect.stringMatching(reason), 1]);
    expect(eventsOf(events, "model-failed")).toMatchObject([
      { estimated: false, charge: { usage: { inputTokens: 300, outputTokens: 20 } } },
    ]);
  });

  it("is an answer where the finish reason is only unusual", async () => {
    const { end } = await runOn("compatible", inTurn(edited("compatible", '"stop"', '"eos"')));
    expect(end.reason).toBe("completed");
  });
});

describe("an error inside a stream", () => {
  const message = "Insufficient credits";
  it.each([
    ["compatible", { error: { code: 402, message } }],
    ["compatible", { error: { message }, choices: [{ delta: {}, finish_reason: "error" }] }],
    [
      "openai",
      { type: "error", sequence_number: 1, error: { type: "x", code: "insufficient_quota", message } },
    ],
    ["anthropic", { type: "error", error: { type: "billing_error", message } }],
    ["google", { error: { code: 402, message } }],
  ])("is not retried on %s where it is %j", async (provider, event) => {
    for (const text of ["", "You have"]) {
      const { sentence, requests, totals } = await runOn(
        provider,
        inTurn(breakingWith(provider, text, event)),
      );
      expect([sentence, requests.length]).toEqual([expect.stringMatching(/no credit.*Insufficient/), 1]);
      expect(totals.inputTokens > 0).toBe(text !== "");
    }
  });

  it("is retried where the server is overloaded", async () => {
    const event = { type: "error", error: { type: "overloaded_error", message: "Overloaded" } };
    const { end } = await runOn("anthropic", inTurn(breakingWith("anthropic", "You", event), ANSWER));
    expect(end.reason).toBe("completed");
  });
});

describe("a reply that is not streamed", () => {
  const plain = (message) =>
    json({ choices: [{ message }], usage: { prompt_tokens: 300, completion_tokens: 20 } });
  const call = (id) => ({ id, type: "function", function: { name: "search", arguments: `{"q":"${id}"}` } });

  it("is read with its calls and usage", async () => {
    const { end, totals } = await runOn(
      "compatible",
      inTurn(plain({ content: null, tool_calls: [call("a"), call("b")] }), plain({ content: ANSWER.text })),
    );
    expect([end.answer.text, totals.toolCalls, totals.inputTokens]).toEqual([ANSWER.text, 2, 600]);
  });

  it.each([
    [json({ error: "Unexpected endpoint." }), /Unexpected endpoint/],
    [json({ status: "ok" }), /plain JSON.*base URL/],
    [sending("text/html", "<!doctype html>"), /web page.*base URL/],
  ])("fails at once where it is no completion (%#)", async (turn, cause) => {
    const { sentence, requests } = await runOn("compatible", inTurn(turn));
    expect([sentence, requests.length]).toEqual([expect.stringMatching(cause), 1]);
  });
});

it.each([
  [400, "gemma:2b does not support tools", true],
  [400, '"auto" tool choice requires --enable-auto-tool-choice and --tool-call-parser to be set', true],
  [404, "No endpoints found that support tool use.", true],
  [500, "tools param requires --jinja flag", true],
  [400, "max_tokens is too large", false],
  [400, "Invalid schema for function 'search' in tools[0]", false],
])("on %i %s, advising the JSON protocol is %s", async (status, message, isAdvised) => {
  const { sentence, requests } = await runOn("compatible", inTurn({ status, message }));
  expect(sentence).toContain(message);
  expect([sentence.includes("JSON protocol"), requests.length]).toEqual([isAdvised, 1]);
});

describe("a wait that the provider asks for", () => {
  const limited = (seconds) => ({ status: 429, headers: { "retry-after": String(seconds) } });

  it("ends the run as failed where it outlasts the deadline, and nothing more is sent", async () => {
    const { end, sentence, requests } = await runOn("compatible", inTurn(SEARCH, limited(3600), ANSWER));
    expect([end.reason, requests.length]).toEqual(["failed", 2]);
    expect(sentence).toMatch(/limiting the rate.*asked for a wait of .*no time to try again/);
  });

  it("is read from the body of Gemini's error", async () => {
    const details = [{ "@type": "type.googleapis.com/google.rpc.RetryInfo", retryDelay: "37.5s" }];
    const error = { code: 429, message: "Quota exceeded.", status: "RESOURCE_EXHAUSTED", details };
    const { end } = await runOn("google", inTurn(json({ error }, 429), ANSWER));
    expect(end).toMatchObject({ reason: "completed", atMs: 37_500 });
  });

  it("holds back the forced answer where a budget stops the retry", async () => {
    const event = { error: { code: 429, message: "Slow down.", details: [{ retryDelay: "40s" }] } };
    const { end, sentence } = await runOn(
      "compatible",
      inTurn(breakingWith("compatible", "So", event), ANSWER),
      {
        policy: { tokens: { max: 8000 } },
      },
    );
    expect(end).toMatchObject({ guard: "tokens", answer: { kind: "partial" }, atMs: 40_000 });
    expect(sentence).toContain("Slow down.");
  });
});

describe("a server that hangs", () => {
  function hanging(policy) {
    const clock = virtualClock();
    // Time runs on to the next alarm, which is the call's time-out.
    const hang = () => void clock.sleep(Infinity, new AbortController().signal);
    return runOn("compatible", inTurn(hang), { clock, policy });
  }

  it("ends the run as failed once a retry has hung too", async () => {
    const { end, sentence, requests } = await hanging({ deadline: { maxSeconds: 600 } });
    expect([end.reason, end.atMs, requests.length]).toEqual(["failed", 539_500, 2]);
    expect(sentence).toMatch(/sent nothing.*2 attempts/);
  });

  it.each([5, 20, 60, 200])(
    "ends it as failed, and not on its budget, under a deadline of %i s",
    async (maxSeconds) => {
      const { end, sentence, requests } = await hanging({ deadline: { maxSeconds } });
      expect([end.reason, end.guard, requests.length]).toEqual(["failed", null, 1]);
      expect(sentence).toMatch(/^The model sent nothing for .* The deadline leaves no time to try again/);
    },
  );
});

describe("a request with no response", () => {
  const reset = (response) => response.socket.resetAndDestroy();

  /** Throws as a browser does: a bare TypeError, also for a response without CORS headers. */
  function fetchLikeABrowser() {
    const nodeFetch = fetch;
    vi.stubGlobal("fetch", async (url, init) => {
      const response = await nodeFetch(url, init).catch(() => undefined);
      if (response && (init.mode === "no-cors" || response.headers.has("access-control-allow-origin")))
        return response;
      throw new TypeError("Failed to fetch");
    });
    onTestFinished(() => vi.unstubAllGlobals());
  }

  it.each(["Node", "a browser"])("is retried after a reset in %s, and not blamed on CORS", async (where) => {
    if (where !== "Node") fetchLikeABrowser();
    const { end, events } = await runOn("compatible", inTurn(reset, ANSWER));
    expect(eventsOf(events, "model-failed")[0].message).toContain("connection was lost");
    expect(end.reason).toBe("completed");
  });

  it("is blamed on CORS where the list of models cannot be read either", async () => {
    fetchLikeABrowser();
    const { sentence } = await runOn("compatible", inTurn(ANSWER), { server: { cors: false } });
    expect(sentence).toContain("(CORS)");
  });

  it.each([
    [true, "Local Network Access"],
    [false, "could not be reached"],
  ])("where local access is denied (%s) says: %s", async (isDenied, cause) => {
    vi.stubGlobal("fetch", () => Promise.reject(new TypeError("Failed to fetch")));
    onTestFinished(() => vi.unstubAllGlobals());
    const { sentence } = await runOn("compatible", inTurn(ANSWER), {
      isLocalAccessDenied: async () => isDenied,
    });
    expect(sentence).toContain(cause);
  });
});

describe("Ollama", () => {
  it("gives a forced answer, though it ignores tool_choice", async () => {
    const script = ({ tools }) => (tools ? SEARCH : ANSWER);
    const { end } = await runOn("ollama", script, { policy: { steps: { max: 1 } } });
    expect(end.answer).toMatchObject({ kind: "partial", text: ANSWER.text });
  });

  it("lists no models when it is new", async () => {
    const server = createServer((_, response) => json({ object: "list", data: null })(response));
    await once(server.listen(0, "127.0.0.1"), "listening");
    onTestFinished(() => void server.close());
    const baseUrl = `http://127.0.0.1:${server.address().port}/v1`;
    expect(await listModels({ provider: "ollama", baseUrl, apiKey: "" })).toEqual([]);
  });
});
