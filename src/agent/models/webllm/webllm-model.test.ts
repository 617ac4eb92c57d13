import { prebuiltAppConfig } from "@mlc-ai/web-llm";
import { expect, it } from "vitest";
import { HEALTHY_SCENARIOS } from "../../../course/scenarios/catalogue.ts";
import { runScenario } from "../../../course/scenarios/run-scenario.ts";
import { taskOf } from "../../../course/scenarios/task.ts";
import { choosePreset } from "../../../engine/presets.ts";
import { times } from "../../../engine/testing/made-up-runs.ts";
import { eventsOf } from "../../../run/events.ts";
import { virtualClock } from "../../clock.ts";
import { runScripted, toolOf } from "../../testing/scripted.ts";
import { CONTEXT_WINDOW_TOKENS, variantOf, WEBLLM_MODELS } from "./catalogue.ts";
import { generatorOn } from "./generator.ts";
import { StandInEngine } from "./testing/stand-in.ts";
import { webLlmModel } from "./webllm-model.ts";

const modelOn = async (script) => {
  const engine = new StandInEngine(script);
  await engine.reload("model");
  return { engine, model: webLlmModel({ name: "Qwen3.5-4B" }, generatorOn(engine)) };
};

it("lists models that WebLLM has, with its memory figures and window", () => {
  for (const name of Object.keys(WEBLLM_MODELS)) {
    for (const { id, memoryMb } of [variantOf(name, true), variantOf(name, false)]) {
      const record = prebuiltAppConfig.model_list.find((model) => model.model_id === id);
      expect([Math.round(record.vram_required_MB), record.overrides.context_window_size]).toEqual([
        memoryMb,
        CONTEXT_WINDOW_TOKENS,
      ]);
    }
  }
});

it("gets its forced answer after a run that outgrows the window", async () => {
  const { engine, model } = await modelOn((messages, id) =>
    messages.at(-1)[2].includes("has been stopped")
      ? '{"answer": "So far."}'
      : JSON.stringify({ action: { tool: "read", arguments: { id } } }),
  );
  const tools = [
    toolOf("read", "read", ({ id }) =>
      times(40, (n) => `Line ${n} of page ${id} is about ${"abcdefgh"[id]}${n}.`).join("\n"),
    ),
  ];
  const { end, totals } = await runScripted({ model, tools, policy: { reflection: false } });
  expect(end).toMatchObject({ guard: "context", answer: { kind: "partial", text: "So far." } });
  expect(totals.toolCalls).toBeGreaterThan(1);
  expect(engine.rounds[0].config).toMatchObject({ max_tokens: 1024, enable_thinking: false });
});

it.each(HEALTHY_SCENARIOS)("has room in its window for $id", async (scenario) => {
  const { policy } = choosePreset("balanced");
  // The simulated agent's replies, spelled out over several lines as small models do.
  const { events } = await runScenario({ scenario, seed: 1, preset: "balanced", policy });
  const replies = eventsOf(events, "model-replied").map(({ purpose, text, calls: [call] }) => {
    const [learned, missing] = text.split("\n");
    if (purpose === "reflection") return { learned, missing, done: missing === "DONE" };
    if (purpose === "answer") return { answer: text };
    return { action: { tool: call?.tool ?? "final_answer", arguments: call?.args ?? { answer: text } } };
  });
  const clock = virtualClock();
  const { model } = await modelOn(async (_, number) => {
    await clock.sleep(4500, new AbortController().signal);
    return JSON.stringify(replies[number] ?? replies.at(-1), null, 2);
  });
  const { end } = await runScripted({ model, clock, task: taskOf({ scenario }) });
  expect([end.reason, end.evidence.sentence]).toEqual(["completed", "The answer passed the task's check."]);
});
