import type { ChatCompletionChunk, ChatCompletionRequestStreaming } from "@mlc-ai/web-llm";
import type { Reply } from "../../ports.ts";

type Request = ChatCompletionRequestStreaming;
type OnText = (textSoFar: string) => void;

/** The part of WebLLM's engine that writes replies. */
export interface MlcEngine {
  chatCompletion(request: Request): Promise<AsyncIterable<ChatCompletionChunk>>;
  interruptGenerate(): Promise<void>;
}

/** What crosses the worker's boundary: plain data, and one callback. */
export interface Generator {
  /** Gives `null` for a request that was interrupted before the engine began on it. */
  generate(id: string, request: Request, onText: OnText): Promise<Reply | null>;
  interrupt(id: string): Promise<void>;
}

/**
 * The engine has one interrupt flag for all requests, and clears it whenever one starts. So requests queue here, each
 * with a flag of its own.
 */
export function generatorOn(engine: MlcEngine): Generator {
  const wanted = new Set<string>();
  let queue: Promise<unknown> = Promise.resolve();
  /** The conversation in the engine's cache, and its length. */
  let cache: { conversation: string; tokens: number } | undefined;

  async function write(id: string, request: Request, onText: OnText): Promise<Reply> {
    const { messages } = request;
    // The engine counts only the tokens that it had not cached, and does not say whether it used its cache.
    const cacheReadTokens = cache?.conversation === keyOf(messages.slice(0, -1)) ? cache.tokens : 0;
    cache = undefined;

    const reply: Reply = { type: "reply", text: "", calls: [], usage: null, cutShort: false };
    // Even after an interruption the stream is read to its end, which is where the usage is.
    for await (const {
      choices: [choice],
      usage,
    } of await engine.chatCompletion(request)) {
      if (!wanted.has(id)) await engine.interruptGenerate();
      if (choice?.delta.content) onText((reply.text += choice.delta.content));
      if (choice?.finish_reason) reply.cutShort = choice.finish_reason !== "stop";
      if (usage)
        reply.usage = {
          inputTokens: cacheReadTokens + usage.prompt_tokens,
          outputTokens: usage.completion_tokens,
          ...(cacheReadTokens > 0 && { cacheReadTokens }),
        };
    }
    if (reply.usage && !reply.cutShort) {
      const conversation = keyOf([...messages, { role: "assistant", content: reply.text }]);
      // The token that ends a reply is counted, and never read back in.
      cache = { conversation, tokens: reply.usage.inputTokens + reply.usage.outputTokens - 1 };
    }
    return reply;
  }

  return {
    generate(id, request, onText) {
      wanted.add(id);
      const reply = queue.then(() => (wanted.has(id) ? write(id, request, onText) : null));
      queue = reply.catch(() => {}).then(() => wanted.delete(id));
      return reply;
    },
    interrupt: async (id) => void wanted.delete(id),
  };
}

function keyOf(messages: Request["messages"]): string {
  return JSON.stringify(messages.map(({ role, content }) => [role, content]));
}
