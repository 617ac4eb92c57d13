import { createAnthropic } from "@ai-sdk/anthropic";
import { streamText } from "ai";
import { expect, it } from "vitest";
import { exported } from "../../../formats/export/testing/runs.ts";
import { importFiles, lines } from "../../../formats/import/testing/files.ts";
import { createAiSdkGuard } from "../../../library/ai-sdk/index.ts";
import { createGuard } from "../../../library/guard.ts";
import { eventsOf } from "../../../run/events.ts";
import { hostedRun, serveScript } from "../testing/hosted-run.ts";

const model = "claude-sonnet-4-5";
const price = { inputUsdPerMillion: 3, outputUsdPerMillion: 15, cacheWriteUsdPerMillion: 3.75 };
const chargeIn = (events) => eventsOf(events, "model-replied")[0].charge;
const chargeOf = (guard) => chargeIn(JSON.parse(guard.toFile()).runs[0].events);
const charge = (cacheWriteTokens, usd) => ({
  usage: { inputTokens: 11_000, outputTokens: 100, cacheWriteTokens, cacheWrite1hTokens: 8000 },
  costUsd: expect.closeTo(usd / 1e6, 9),
});
const LIVE = charge(8000, 3000 * 3 + 8000 * 6 + 100 * 15);
const MIXED = charge(10_000, 1000 * 3 + 2000 * 3.75 + 8000 * 6 + 100 * 15);

const serve = () =>
  serveScript(() => ({ text: "45 days.", usage: { input: 11_000, output: 100, writtenForHour: 8000 } }));
const claudeAt = ({ baseUrl }) => createAnthropic({ baseURL: baseUrl, apiKey: "x" })(model);

it("prices one-hour cache writes in Loopscope's own loop", async () => {
  expect(chargeIn(await hostedRun(await serve(), { provider: "anthropic", model }))).toMatchObject(LIVE);
});

it("prices them in the AI SDK adapter", async () => {
  const guard = createAiSdkGuard({ model: claudeAt(await serve()), tools: {} });
  await streamText({ ...guard.settings, prompt: "How long?" }).consumeStream();
  expect(chargeOf(guard)).toMatchObject(LIVE);
});

it("prices them in a guard, from the AI SDK's usage or from counts", async () => {
  const charged = (usage, rates) => {
    const guard = createGuard({ price: { ...price, ...rates } });
    guard.beforeModel();
    guard.afterModel({ usage });
    return chargeOf(guard);
  };
  const usage = await streamText({ model: claudeAt(await serve()), prompt: "How long?" }).usage;
  expect(charged(usage)).toMatchObject(LIVE);
  expect(charged(MIXED.usage)).toMatchObject(MIXED);
  expect(charged(LIVE.usage, { cacheWrite1hUsdPerMillion: 7 }).costUsd).toBeCloseTo(0.0665, 9);
});

const byLifetime = { ephemeral_5m_input_tokens: 2000, ephemeral_1h_input_tokens: 8000 };
const question = { role: "user", content: "How long?" };
const reply = {
  id: "msg_1",
  type: "message",
  role: "assistant",
  model,
  content: [{ type: "text", text: "45 days." }],
  usage: {
    input_tokens: 1000,
    output_tokens: 100,
    cache_creation_input_tokens: 10_000,
    cache_creation: byLifetime,
  },
};
const LOGS = {
  "a Claude Code log": lines([
    { type: "user", sessionId: "s", uuid: "1", parentUuid: null, message: question },
    { type: "assistant", sessionId: "s", uuid: "2", parentUuid: "1", message: reply },
  ]),
  "a request log": lines([{ request: { model, messages: [question] }, response: reply }]),
  "LangChain's messages": JSON.stringify([
    { type: "human", content: "How long?" },
    {
      type: "ai",
      content: "45 days.",
      response_metadata: { model_name: model },
      usage_metadata: {
        input_tokens: 11_000,
        output_tokens: 100,
        input_token_details: { cache_creation: 0, ...byLifetime },
      },
    },
  ]),
};

it.each(Object.keys(LOGS))("prices them in %s", async (name) => {
  const { runs } = await importFiles({ "log.jsonl": LOGS[name] });
  expect(chargeIn(runs[0].events)).toMatchObject(MIXED);
});

it.each(["loopscope", "atif", "otlp"])("keeps them through an export as %s", async (format) => {
  const { runs } = await importFiles({ "log.jsonl": LOGS["a Claude Code log"] });
  const again = await importFiles({ "run.json": exported(format, runs) });
  expect(chargeIn(again.runs[0].events)).toMatchObject(MIXED);
});
