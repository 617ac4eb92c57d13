import type { Json, JsonObject } from "../../../run/json.ts";
import { wholeOutputIn } from "../../../run/prices/reported-usage.ts";
import type { Usage } from "../../../run/values.ts";
import { amountOf, objectOf, objectsOf, usageOf } from "../fields.ts";
import { camelCased } from "./blocks/gemini.ts";

/** Reads the usage of Chat Completions, Responses, Codex, Anthropic, LangChain, Gemini, Bedrock or the AI SDK. */
export function readUsage(value: Json | undefined): Usage | null {
  const usage = objectOf(value);
  // Anthropic's own figures leave out the model calls that it made on its side, such as a compaction. Each is listed.
  const iterations = objectsOf(usage.iterations).flatMap((one) => readUsage(one) ?? []);
  if (iterations.length > 1) return iterations.reduce<Usage | null>(addUsage, null);
  if ("promptTokenCount" in usage || "prompt_token_count" in usage) return readGeminiUsage(camelCased(usage));
  if ("inputTokens" in usage) return readCamelCaseUsage(usage);

  const { cache_read_input_tokens: cacheRead, cache_creation_input_tokens: cacheWrite } = usage;
  const details = objectOf(
    usage.prompt_tokens_details ?? usage.input_tokens_details ?? usage.input_token_details,
  );
  // LiteLLM and LangChain put Anthropic's writes by lifetime among the details. LangChain then gives a total of 0.
  const writes = objectOf(usage.cache_creation ?? details.cache_creation_token_details ?? details);
  return usageOf(
    // Anthropic leaves the cache out of `input_tokens`. Gateways that copy its cache fields put it in `prompt_tokens`.
    usage.prompt_tokens ?? withCache(usage.input_tokens, cacheRead, cacheWrite),
    wholeOutputIn(usage) ?? usage.completion_tokens ?? usage.output_tokens,
    cacheRead ?? details.cached_tokens ?? details.cache_read ?? usage.cached_input_tokens,
    amountOf(cacheWrite ?? details.cache_creation ?? details.cache_write_tokens) ||
      sumOf(writes.ephemeral_5m_input_tokens, writes.ephemeral_1h_input_tokens),
    writes.ephemeral_1h_input_tokens,
  );
}

function readGeminiUsage(usage: JsonObject): Usage | null {
  const input = sumOf(usage.promptTokenCount, usage.toolUsePromptTokenCount);
  // Gemini counts thoughts apart from the reply. Adapters for other models count them in it, as the total shows.
  const includesThoughts = sumOf(input, usage.candidatesTokenCount) === usage.totalTokenCount;
  const output = sumOf(usage.candidatesTokenCount, includesThoughts ? 0 : usage.thoughtsTokenCount);
  return usageOf(input, output, usage.cachedContentTokenCount);
}

/** Bedrock, Strands and the AI SDK. */
function readCamelCaseUsage(usage: JsonObject): Usage | null {
  const { inputTokens, outputTokens, totalTokens, cacheReadInputTokens, cacheWriteInputTokens } = usage;
  const details = objectOf(usage.inputTokenDetails);
  // Bedrock leaves the cache out of `inputTokens`. Some of Strands' other providers do not, as the total shows.
  const includesCache = sumOf(inputTokens, outputTokens) === totalTokens;
  return usageOf(
    includesCache ? inputTokens : withCache(inputTokens, cacheReadInputTokens, cacheWriteInputTokens),
    outputTokens,
    cacheReadInputTokens ?? details.cacheReadTokens ?? usage.cachedInputTokens,
    cacheWriteInputTokens ?? details.cacheWriteTokens,
  );
}

/** Cline's `metrics`. The older shape leaves the cache out of `prompt`, and adds up its reads and writes. */
export function readClineUsage(metrics: JsonObject): Usage | null {
  const { tokens, inputTokens, outputTokens, cacheReadTokens, cacheWriteTokens } = metrics;
  const { prompt, completion, cached } = objectOf(tokens);
  return tokens
    ? usageOf(withCache(prompt, cached), completion, cached)
    : usageOf(inputTokens, outputTokens, cacheReadTokens, cacheWriteTokens);
}

/** If the count of uncached input is missing, the cached tokens must not pass for the whole input. */
function withCache(input: Json | undefined, ...cache: (Json | undefined)[]): number | undefined {
  return amountOf(input) === undefined ? undefined : sumOf(input, ...cache);
}

export function sumOf(...counts: (Json | undefined)[]): number | undefined {
  const known = counts.flatMap((count) => amountOf(count) ?? []);
  return known.length > 0 ? known.reduce((sum, count) => sum + count) : undefined;
}

export function addUsage(a: Usage | null, b: Usage | null): Usage | null {
  return usageOf(
    sumOf(a?.inputTokens, b?.inputTokens),
    sumOf(a?.outputTokens, b?.outputTokens),
    sumOf(a?.cacheReadTokens, b?.cacheReadTokens),
    sumOf(a?.cacheWriteTokens, b?.cacheWriteTokens),
    sumOf(a?.cacheWrite1hTokens, b?.cacheWrite1hTokens),
  );
}
