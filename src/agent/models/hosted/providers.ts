export interface Provider {
  label: string;
  /** The wire format. */
  api: "openai" | "anthropic" | "google" | "openrouter" | "compatible";
  baseUrl: string;
  /** Its id in the price list. A provider that has one always bills, and needs a key. */
  seller?: string;
  /** Where the list of models is public, a path that does check the key. */
  keyCheckPath?: string;
  /** What it takes to reach it from a browser. */
  hint?: string;
}

export type ProviderId = keyof typeof TABLE;

const TABLE = {
  openai: { label: "OpenAI", api: "openai", baseUrl: "https://api.openai.com/v1", seller: "openai" },
  anthropic: {
    label: "Anthropic",
    api: "anthropic",
    baseUrl: "https://api.anthropic.com/v1",
    seller: "anthropic",
  },
  google: {
    label: "Google",
    api: "google",
    baseUrl: "https://generativelanguage.googleapis.com/v1beta",
    seller: "google",
  },
  openrouter: {
    label: "OpenRouter",
    api: "openrouter",
    baseUrl: "https://openrouter.ai/api/v1",
    seller: "openrouter",
    keyCheckPath: "/key",
  },
  ollama: {
    label: "Ollama",
    api: "compatible",
    baseUrl: "http://127.0.0.1:11434/v1",
    hint: "Unless this page is on localhost, add its origin to OLLAMA_ORIGINS.",
  },
  lmstudio: {
    label: "LM Studio",
    api: "compatible",
    baseUrl: "http://127.0.0.1:1234/v1",
    hint: "Switch on CORS in its server settings.",
  },
  llamacpp: {
    label: "llama.cpp",
    api: "compatible",
    baseUrl: "http://127.0.0.1:8080/v1",
    hint: "It silently drops tools that the model's chat template lacks. If the model calls none, use the JSON protocol.",
  },
  compatible: { label: "OpenAI-compatible server", api: "compatible", baseUrl: "" },
} satisfies Record<string, Provider>;

export const PROVIDERS: Record<ProviderId, Provider> = TABLE;

/** Anthropic allows requests from a browser (CORS) only if they carry this header. */
export const ANTHROPIC_BROWSER_HEADER = { "anthropic-dangerous-direct-browser-access": "true" };
