/** Where Ollama differs from other OpenAI-compatible servers. */
import type { Model } from "../../ports.ts";
import type { Connection } from "./settings.ts";

/** Also recognises Ollama by its default port, when it was entered as a generic server. */
export function isOllama({ provider, baseUrl }: Pick<Connection, "provider" | "baseUrl">): boolean {
  return provider === "ollama" || URL.parse(baseUrl.trim())?.port === "11434";
}

/**
 * Loopscope warns and does not assume a context window: it depends on the machine, and the smallest would stop runs
 * that fit.
 */
export const OLLAMA_WINDOW_WARNING =
  "Ollama silently drops the oldest messages once its context window is full, which on most machines is at 4,096 tokens. A model that forgets can look like one that loops. Raise OLLAMA_CONTEXT_LENGTH, and enter the context window below, so that a run stops before it overflows.";

/** Ollama ignores `tool_choice: "none"`, so a model that must answer in words is offered no tools. */
export function withToolsWithheld(call: Model["call"]): Model["call"] {
  return (request, context) =>
    call(request.toolChoice === "none" ? { ...request, tools: [] } : request, context);
}
