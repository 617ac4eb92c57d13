/** Small instruction-tuned models from WebLLM's own list, with the GPU memory that it gives for each variant. */
export const WEBLLM_MODELS = {
  "Qwen2.5-0.5B-Instruct": { f16: 945, f32: 1060 },
  "Llama-3.2-1B-Instruct": { f16: 879, f32: 1129 },
  "Qwen2.5-1.5B-Instruct": { f16: 1630, f32: 1889 },
  "Qwen3-1.7B": { f16: 2037, f32: 2635 },
  "Qwen3.5-2B": { f16: 2245, f32: 2592 },
  "Qwen3-4B": { f16: 3432, f32: 4328 },
  "Qwen3.5-4B": { f16: 3868, f32: 4680 },
};

export type WebLlmName = keyof typeof WEBLLM_MODELS;

/** The smallest model that is useful for more than a demonstration. It also writes no reasoning text. */
export const DEFAULT_WEBLLM_MODEL: WebLlmName = "Qwen2.5-1.5B-Instruct";

export const CONTEXT_WINDOW_TOKENS = 4096;

export interface Variant {
  id: string;
  memoryMb: number;
}

/** The f16 variant is smaller, and needs the GPU's `shader-f16` feature. */
export function variantOf(name: WebLlmName, hasF16: boolean): Variant {
  const precision = hasF16 ? "f16" : "f32";
  return { id: `${name}-q4${precision}_1-MLC`, memoryMb: WEBLLM_MODELS[name][precision] };
}
