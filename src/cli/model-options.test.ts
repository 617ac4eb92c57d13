import { expect, it } from "vitest";
import { PROVIDERS } from "../agent/models/hosted/providers.ts";
import { hostedSettingsOf } from "./model-options.ts";

const env = {
  OPENAI_API_KEY: "for-openai",
  ANTHROPIC_API_KEY: "for-anthropic",
  GEMINI_API_KEY: "for-google",
  OPENROUTER_API_KEY: "for-openrouter",
  LOOPSCOPE_API_KEY: "for-any",
};

it.each(["openai", "anthropic", "google", "openrouter"])("gives %s its own address and key", (provider) => {
  expect(hostedSettingsOf({ provider, model: "m" }, env)).toMatchObject({
    baseUrl: PROVIDERS[provider].baseUrl,
    apiKey: `for-${provider}`,
  });
});

it("sends a provider's own key to no other address", () => {
  const options = { provider: "openai", baseUrl: "https://proxy.example/v1", model: "m" };
  expect(hostedSettingsOf(options, env).apiKey).toBe("for-any");
  expect(() => hostedSettingsOf(options, { OPENAI_API_KEY: "k" })).toThrow("Set LOOPSCOPE_API_KEY, the only");
});

it("passes over an empty variable, and names the variables where a key is missing", () => {
  const options = { provider: "openai", model: "m" };
  expect(hostedSettingsOf(options, { ...env, OPENAI_API_KEY: "" }).apiKey).toBe("for-any");
  expect(() => hostedSettingsOf(options, {})).toThrow("Set OPENAI_API_KEY or LOOPSCOPE_API_KEY.");
});

it("needs no key for a local server", () => {
  expect(hostedSettingsOf({ provider: "ollama", model: "m" }, {}).apiKey).toBe("");
});

it("passes on a temperature of 0, and refuses one that is no number or has no real model", () => {
  const options = { provider: "ollama", model: "m" };
  expect(hostedSettingsOf({ ...options, temperature: "0", effort: "low" }, {})).toMatchObject({
    temperature: 0,
    effort: "low",
  });
  for (const temperature of ["", "warm", "-1", "0,7", "2.5"])
    expect(() => hostedSettingsOf({ ...options, temperature }, {})).toThrow("a number from 0 to 2");
  expect(() => hostedSettingsOf({ temperature: "0" }, {})).toThrow(
    "The simulated model takes no --temperature",
  );
});
