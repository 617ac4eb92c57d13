import { prebuiltAppConfig } from "@mlc-ai/web-llm";
import { expect, it } from "vitest";
import { page, times } from "../../guards/testing/made-up-runs.ts";
import { runScripted, toolOf } from "../../loop/testing/scripted.ts";
import { CONTEXT_WINDOW_TOKENS, variantOf, WEBLLM_MODELS } from "./catalogue.ts";
import { generatorOn } from "./generator.ts";
import { webLlmModel } from "./webllm-model.ts";

/** An engine that reads on for ever, counts four characters to a token, and has WebLLM's window. */
function readingEngine() {
  const requests = [];
  return {
    requests,
    async *stream(request) {
      const tokens = Math.ceil(JSON.stringify(request.messages).length / 4);
      if (tokens > CONTEXT_WINDOW_TOKENS)
        throw Object.assign(new Error("Too long."), { name: "ContextWindowSizeExceededError" });
      const mayRead = request.response_format.schema.includes('"read"');
      const reply = mayRead
        ? { tool: "read", arguments: { id: requests.length } }
        : { tool: "final_answer", arguments: { answer: "So far." } };
      yield {
        choices: [{ delta: { content: `<think>\n</think>${JSON.stringify(reply)}` }, finish_reason: "stop" }],
      };
      yield { choices: [], usage: { prompt_tokens: tokens, completion_tokens: 12 } };
    },
    async chatCompletion(request) {
      requests.push(request);
      return this.stream(request);
    },
  };
}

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
  const engine = readingEngine();
  const tools = [toolOf("read", "read", ({ id }) => times(12, (n) => page(id * 100 + n)).join("\n"))];
  const { end, totals } = await runScripted({
    model: webLlmModel("Qwen3-4B", generatorOn(engine)),
    tools,
    policy: { reflection: false },
  });
  expect(end).toMatchObject({ guard: "context", answer: { kind: "partial", text: "So far." } });
  expect(totals.toolCalls).toBeGreaterThan(1);
  expect(engine.requests[0]).toMatchObject({
    stream: true,
    max_tokens: 1024,
    extra_body: { enable_thinking: false },
  });
});
