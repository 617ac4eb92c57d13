import { expect, it } from "vitest";
import { hostedRun, serveScript } from "../testing/hosted-run.ts";

const answering = () => serveScript(() => ({ text: "You have 45 days." }));

it.each([
  ["compatible", "test", { temperature: 0, reasoning_effort: "low" }],
  ["anthropic", "claude-opus-4-5", { temperature: 0, output_config: { effort: "low" } }],
  [
    "google",
    "gemini-3-pro-preview",
    { generationConfig: { temperature: 0, thinkingConfig: { thinkingLevel: "low" } } },
  ],
  [
    "openrouter",
    "test",
    { temperature: 0, reasoning: { effort: "low" }, provider: { require_parameters: true } },
  ],
])("%s gets a temperature and an effort only when they are set", async (provider, model, sent) => {
  const server = await answering();
  const [unset] = await hostedRun(server, { provider, model });
  const [set] = await hostedRun(server, { provider, model, temperature: 0, effort: "low" });
  expect(server.requests).toHaveLength(2);
  expect(JSON.stringify([unset.model, server.requests[0].body])).not.toMatch(
    /temperature|effort|thinking|require_/i,
  );
  expect(server.requests[1].body).toMatchObject(sent);
  expect(set.model).toMatchObject({ temperature: 0, effort: "low" });
});

it("gives each of OpenAI's models the setting that it takes", async () => {
  const server = await answering();
  await hostedRun(server, { provider: "openai", model: "gpt-4o", temperature: 0.3 });
  await hostedRun(server, { provider: "openai", model: "gpt-5", effort: "high" });
  expect(server.requests).toMatchObject([
    { body: { temperature: 0.3 } },
    { body: { reasoning: { effort: "high" } } },
  ]);
});

it.each([
  [{ provider: "openai", model: "gpt-5", temperature: 0.3 }, "gpt-5 takes no temperature"],
  [{ provider: "openai", model: "gpt-4o", effort: "low" }, "gpt-4o takes no reasoning effort"],
  [{ provider: "anthropic", model: "claude-haiku-4-5", temperature: 1.5 }, "a temperature of at most 1."],
])("refuses %j before any request, where the SDK would drop it", async (settings, message) => {
  const server = await answering();
  await expect(hostedRun(server, settings)).rejects.toThrow(message);
  expect(server.requests).toEqual([]);
});

it("names the setting where the server refuses it", async () => {
  const server = await serveScript(() => ({
    status: 400,
    message: "Unsupported parameter: reasoning_effort",
  }));
  const events = await hostedRun(server, { provider: "compatible", effort: "low" });
  expect(events.at(-1).evidence.sentence).toMatch(
    /^This model does not take the temperature or reasoning effort/,
  );
});
