/** WebLLM's compiled models need a GPU. Here its requests, schema and window go to the live server in their place. */
import { expect, test } from "@playwright/test";
import { generatorOn } from "../../src/agent/models/webllm/generator.ts";
import { webLlmModel } from "../../src/agent/models/webllm/webllm-model.ts";
import { findScenario } from "../../src/course/scenarios/catalogue.ts";
import { runScenario } from "../../src/course/scenarios/run-scenario.ts";
import { choosePreset } from "../../src/engine/presets.ts";
import { terminalRecord } from "../../src/run/terminal-record.ts";

const { LIVE_BASE_URL: baseUrl, LIVE_MODEL: model, LOOPSCOPE_API_KEY: key } = process.env;

const engine = {
  async chatCompletion({ messages, max_tokens, response_format: { schema } }) {
    const format = { type: "json_schema", json_schema: { name: "reply", schema: JSON.parse(schema) } };
    const response = await fetch(`${baseUrl}/chat/completions`, {
      method: "POST",
      headers: { "content-type": "application/json", ...(key && { authorization: `Bearer ${key}` }) },
      body: JSON.stringify({ model, messages, max_tokens, response_format: format }),
    });
    const { choices, usage } = await response.json();
    return [{ choices: [{ delta: choices[0].message, finish_reason: choices[0].finish_reason }], usage }];
  },
  async interruptGenerate() {},
};

test("WebLLM's protocol gets tool calls and an answer from a real model", async () => {
  const { preset, policy } = choosePreset("balanced");
  const run = await runScenario({
    scenario: findScenario("good-research"),
    seed: 1,
    preset,
    policy: { ...policy, steps: { max: 3 }, maxOutputTokens: 300 },
    model: webLlmModel({ name: model }, generatorOn(engine)),
  });
  const { reason, guard, callsPerTool, toolCalls, answer, callsOverReservation } = terminalRecord(run);
  console.log({ reason, guard, callsPerTool, answer, callsOverReservation });
  expect(toolCalls).toBeGreaterThan(0);
  expect(answer.kind).not.toBe("none");
});
