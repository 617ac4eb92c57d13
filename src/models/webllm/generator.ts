import type { ChatCompletionChunk, ChatCompletionRequestStreaming } from "@mlc-ai/web-llm";
import type { Reply } from "../../loop/ports.ts";

/** The part of WebLLM's engine that writes replies. */
export interface Engine {
  chatCompletion(request: ChatCompletionRequestStreaming): Promise<AsyncIterable<ChatCompletionChunk>>;
  interruptGenerate(): Promise<void>;
}

/** What crosses the worker's boundary: plain data, and one callback. */
export interface Generator {
  generate(request: ChatCompletionRequestStreaming, onText: (textSoFar: string) => void): Promise<Reply>;
  interrupt(): Promise<void>;
}

export function generatorOn(engine: Engine): Generator {
  return {
    interrupt: () => engine.interruptGenerate(),
    // Even after an interruption the stream is read to its end, which is what frees the engine for the next call.
    async generate(request, onText) {
      const reply: Reply = { type: "reply", text: "", calls: [], usage: null, cutShort: false };
      for await (const { choices, usage } of await engine.chatCompletion(request)) {
        reply.text += choices[0]?.delta.content ?? "";
        reply.cutShort ||= choices[0]?.finish_reason === "length";
        if (usage) reply.usage = { inputTokens: usage.prompt_tokens, outputTokens: usage.completion_tokens };
        onText(reply.text);
      }
      return reply;
    },
  };
}
