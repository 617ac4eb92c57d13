import { describe, expect, it, onTestFinished, vi } from "vitest";
import { findScenario } from "../../../course/scenarios/catalogue.ts";
import { taskOf } from "../../../course/scenarios/task.ts";
import { choosePreset } from "../../../engine/presets.ts";
import { eventsOf } from "../../../run/events.ts";
import { totalsOf } from "../../../run/totals.ts";
import { virtualClock } from "../../clock.ts";
import { runLoop } from "../../loop.ts";
import { DEFAULT_SWITCHES } from "../../prompt.ts";
import { inTurn } from "../../testing/scripted.ts";
import { calling, startModelServer } from "../testing/model-server.ts";
import { hostedModel } from "./hosted-model.ts";
import { listModels } from "./list-models.ts";

const KEY = "sk-test-0123456789";
const SEARCH = calling("search", { query: "sending goods back" });
const ANSWER = { text: "You have 45 days." };

async function serve(...turns) {
  const server = await startModelServer(inTurn(...turns));
  onTestFinished(() => server.close());
  return server;
}

/** The requests are real. The clock is virtual, so back-off takes no time. */
async function runWith(server, settings = {}, controls = {}) {
  const events = await runLoop({
    task: taskOf({ scenario: findScenario("stuck-repeat") }),
    model: await hostedModel({
      provider: "compatible",
      baseUrl: server.baseUrl,
      apiKey: KEY,
      model: "test",
      protocol: "native",
      ...settings,
    }),
    policy: choosePreset("balanced").policy,
    switches: DEFAULT_SWITCHES,
    clock: virtualClock(),
    signal: new AbortController().signal,
    ...controls,
  });
  return { events, end: events.at(-1), totals: totalsOf(events) };
}

describe.each(["compatible", "openai", "anthropic", "google", "openrouter"])(
  "the %s provider",
  (provider) => {
    const runOn = (server, settings, controls) => runWith(server, { provider, ...settings }, controls);

    it("lists its models, and says where the key is wrong", async () => {
      const server = await startModelServer(() => ANSWER, { key: KEY });
      onTestFinished(() => server.close());
      expect(await listModels({ provider, baseUrl: server.baseUrl, apiKey: KEY })).toEqual([
        "large",
        "small",
      ]);
      await expect(listModels({ provider, baseUrl: server.baseUrl, apiKey: "other-key" })).rejects.toThrow(
        "The key is wrong",
      );
    });

    // Google's provider parses the arguments before any middleware sees them.
    it.skipIf(provider === "google")("keeps the digits of a long id", async () => {
      const { events } = await runOn(await serve(calling("search", '{"query": 9007199254740993}'), ANSWER));
      expect(eventsOf(events, "tool-requested")[0].args).toEqual({ query: "9007199254740993" });
    });

    it("streams text, calls tools and reports usage", async () => {
      const server = await serve(SEARCH, {
        ...ANSWER,
        usage: { input: 500, output: 40, cached: 200, reasoning: 15 },
      });
      const onText = vi.fn();
      const { end, events } = await runOn(server, {}, { onText });
      expect(end).toMatchObject({ reason: "completed", answer: { text: ANSWER.text } });
      expect(onText.mock.calls.flat()).toEqual(["You have", ANSWER.text]);
      expect(JSON.stringify(server.requests[1].body)).toContain("help/returns");
      expect(JSON.stringify(server.requests[0].headers)).toContain(KEY);
      expect(eventsOf(events, "model-replied")[1].charge.usage).toMatchObject({
        inputTokens: 500,
        outputTokens: 40,
        cacheReadTokens: 200,
      });
    });

    it.each([
      [401, "No.", "key is wrong", 1],
      [403, "No.", "may not use this model", 1],
      [404, "No.", "Check the model's name", 1],
      [400, "prompt is too long for the context window", "no longer fits", 1],
      [429, "insufficient_quota", "no credit", 1],
      [429, "No.", "limiting the rate", 4],
      [503, "No.", "failing or overloaded", 4],
    ])(
      "ends failed on %i %s, with the cause and the earlier step",
      async (status, message, cause, attempts) => {
        const server = await serve(SEARCH, { status, message });
        const { end, totals } = await runOn(server);
        expect(end).toMatchObject({
          reason: "failed",
          evidence: { sentence: expect.stringContaining(cause) },
        });
        expect([server.requests.length - 1, totals.steps, totals.inputTokens]).toEqual([attempts, 1, 300]);
      },
    );

    it("waits as long as Retry-After says", async () => {
      const { events } = await runOn(await serve({ status: 429, headers: { "retry-after": "7" } }, ANSWER));
      expect(eventsOf(events, "model-requested")[1].waitMs).toBe(7000);
    });

    it.each(["reset", "close"])(
      "retries a stream that ends in a %s, and charges the estimate",
      async (ending) => {
        const { end, events } = await runOn(await serve({ ...ANSWER, ending }));
        expect(end).toMatchObject({
          reason: "failed",
          evidence: { sentence: expect.stringContaining("broke off") },
        });
        expect(eventsOf(events, "model-failed").map(({ charge }) => charge.usage.outputTokens)).toEqual([
          2048, 2048, 2048, 2048,
        ]);
        expect(eventsOf(events, "model-failed")[0].text).toBe(ANSWER.text);
      },
    );

    it("does not take a reply that hit the output cap for an answer", async () => {
      const { totals } = await runOn(await serve({ ...ANSWER, isCutShort: true }, ANSWER));
      expect(totals.steps).toBe(2);
    });

    it("charges the estimate where usage is missing", async () => {
      const { events } = await runOn(await serve({ ...ANSWER, usage: null }));
      expect(eventsOf(events, "model-replied")).toMatchObject([
        { estimated: true, charge: { usage: { outputTokens: 2048 } } },
      ]);
    });

    it("gives the model wrong arguments and an unknown tool as results", async () => {
      const { events, end } = await runOn(
        await serve(calling("search", { q: 1 }), calling("browse", {}), ANSWER),
      );
      expect(eventsOf(events, "tool-returned").map(({ text }) => text)).toEqual([
        expect.stringContaining("Wrong arguments for search"),
        expect.stringContaining('no tool named "browse"'),
      ]);
      expect(end.reason).toBe("completed");
    });

    it("gives the model arguments that are not JSON as a result", async () => {
      const { events, end } = await runOn(await serve(calling("search", '{"query": oops'), ANSWER));
      expect(eventsOf(events, "tool-returned")).toMatchObject([
        { text: expect.stringContaining("must be a JSON object") },
      ]);
      expect(end.reason).toBe("completed");
    });

    it("keeps the tools for a forced answer, and runs none that the model asks for anyway", async () => {
      const server = await serve(SEARCH);
      const { end, totals } = await runOn(
        server,
        {},
        { policy: { ...choosePreset("balanced").policy, steps: { max: 1 } } },
      );
      expect(JSON.stringify(server.requests[1].body)).toMatch(/read_page.*"none"|"none".*read_page/is);
      expect([end.reason, totals.toolCalls]).toEqual(["budget_exceeded", 1]);
    });

    it("keeps the key out of the run where the server echoes it", async () => {
      const { events } = await runOn(
        await serve({ ...SEARCH, text: KEY }, { status: 401, message: `Bad key ${KEY}` }),
      );
      expect(JSON.stringify(events)).toContain("Bad key [your key]");
      expect(JSON.stringify(events)).not.toContain(KEY);
    });

    it("does not follow a redirect with the key", async () => {
      const elsewhere = await serve(ANSWER);
      const { end } = await runOn(
        await serve({ status: 307, headers: { location: `${elsewhere.baseUrl}/chat/completions` } }),
      );
      expect([end.reason, elsewhere.requests]).toEqual(["failed", []]);
    });

    it("says that a server is unreachable, and charges nothing", async () => {
      const server = await serve(ANSWER);
      server.close();
      const { end, totals } = await runOn(server);
      expect([end.evidence.sentence, totals.costUsd]).toEqual([
        expect.stringContaining("could not be reached"),
        0,
      ]);
    });

    it("aborts the request in flight on a stop", async () => {
      const server = await serve({ ...ANSWER, ending: "hang" });
      const abort = new AbortController();
      const { end } = await runOn(server, {}, { signal: abort.signal, onText: () => abort.abort() });
      expect(end.reason).toBe("cancelled");
      await vi.waitFor(() => expect(server.requests[0].isClosed).toBe(true), 10_000);
    });
  },
);

it("calls tools through schema-constrained JSON", async () => {
  const server = await serve(
    { text: '<think></think>```json\n{"tool":"search","arguments":{"query":"sending goods back"}}\n```' },
    { text: '{"tool":"final_answer","arguments":{"answer":"45 days"}}' },
  );
  const { end } = await runWith(server, { protocol: "json" });
  const { tools, messages, response_format: format } = server.requests[1].body;
  expect(end.answer).toMatchObject({ kind: "final", text: "45 days" });
  expect(tools).toBeUndefined();
  // OpenAI takes only an object at the root, and under `strict` no tool with an optional argument.
  expect(format.json_schema).toMatchObject({ strict: false, schema: { type: "object" } });
  expect(
    format.json_schema.schema.properties.action.anyOf.map(({ properties }) => properties.tool.enum[0]),
  ).toEqual(["search", "read_page", "final_answer"]);
  expect(messages.map(({ role }) => role)).toEqual(["system", "user", "assistant", "user"]);
});

it.each([
  [{ baseUrl: "localhost:8080" }, "The base URL must be an http:// or https:// address"],
  [{ baseUrl: "https://me:secret@example.com" }, "no user name, password"],
  [{ apiKey: "sk-… 1" }, "The API key must hold only"],
  [{ provider: "openai", apiKey: "" }, "OpenAI needs an API key"],
  [{ model: " " }, "The model needs a name"],
])("names the field that is wrong in %j", async (settings, message) => {
  await expect(runWith({ baseUrl: "http://127.0.0.1/v1" }, settings)).rejects.toThrow(message);
});

describe.each([
  ["openai", "gpt-5"],
  ["anthropic", "claude-sonnet-4-5"],
  ["google", "gemini-2.5-pro"],
])("%s's %s", (provider, model) => {
  const THINKS = { ...SEARCH, thinking: { text: "Search first.", signature: "sig-4711" } };

  it("gets its reasoning's signature back in the next call", async () => {
    const server = await serve(THINKS, ANSWER);
    expect((await runWith(server, { provider, model })).end.reason).toBe("completed");
    expect(JSON.stringify(server.requests[1].body)).toContain("sig-4711");
  });

  it("does not pass that signature to another model", async () => {
    const [first, second] = [await serve(THINKS), await serve(ANSWER)];
    const models = [
      undefined,
      await hostedModel({
        provider,
        baseUrl: second.baseUrl,
        apiKey: KEY,
        model: "other",
        protocol: "native",
      }),
    ];
    expect(
      (await runWith(first, { provider, model }, { beforeStep: async () => models.shift() })).end.reason,
    ).toBe("completed");
    expect(JSON.stringify(second.requests[0].body)).toMatch(/help\/returns/);
    expect(JSON.stringify(second.requests[0].body)).not.toContain("sig-4711");
  });

  it("is billed at its list price", async () => {
    const { events, totals } = await runWith(await serve(ANSWER), { provider, model });
    expect(events[0].model).toMatchObject({
      billed: true,
      priceBasis: expect.stringContaining("price list is from"),
    });
    expect(totals.costUsd).toBeCloseTo(provider === "anthropic" ? 0.0012 : 0.000575, 9);
  });
});

it("asks OpenAI not to store the conversation, and tells Anthropic that it is a browser", async () => {
  const server = await serve(ANSWER);
  await runWith(server, { provider: "openai" });
  await runWith(server, { provider: "anthropic" });
  expect(server.requests).toMatchObject([
    { body: { store: false } },
    { headers: { "anthropic-dangerous-direct-browser-access": "true" } },
  ]);
});

const RAMBLE = "Let me check that again to be sure. ".repeat(100);

it.each([
  ["native", RAMBLE],
  ["json", `{"tool": "final_answer", "arguments": {"answer": "${RAMBLE}`],
])("closes a %s stream that repeats itself, and keeps its text", async (protocol, text) => {
  const server = await serve({ text, ending: "hang" }, ANSWER);
  const { events, end } = await runWith(server, { protocol });
  expect(end).toMatchObject({ guard: "textLoop", answer: { kind: "partial", text: ANSWER.text } });
  const [reply] = eventsOf(events, "model-replied");
  expect(reply).toMatchObject({ estimated: true, cutShort: true });
  expect(reply.text).toContain(RAMBLE.slice(0, 1000));
  await vi.waitFor(() => expect(server.requests[0].isClosed).toBe(true));
});

it("does not cut off a tool's arguments that the JSON protocol streams as text", async () => {
  const server = await serve(
    { text: JSON.stringify({ tool: "search", arguments: { query: RAMBLE } }) },
    ANSWER,
  );
  const { events } = await runWith(server, { protocol: "json" });
  expect(eventsOf(events, "tool-requested")[0].args).toEqual({ query: RAMBLE });
});
