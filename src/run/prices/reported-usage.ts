/** What a provider's own usage object says about a call's cost, beyond the counts that every provider gives. */
import * as z from "zod";
import { isObject } from "../json.ts";
import { count, usage as usageSchema, type Usage } from "../values.ts";

const usd = z.number().nonnegative();

const anthropicUsage = z.object({ cache_creation: z.object({ ephemeral_1h_input_tokens: count }) });

const openRouterUsage = z.object({
  cost: usd,
  is_byok: z.boolean().nullish(),
  cost_details: z.object({ upstream_inference_cost: usd.nullish() }).nullish(),
});

const chatUsage = z.object({
  prompt_tokens: count,
  completion_tokens: count,
  total_tokens: count.optional(),
  completion_tokens_details: z.object({ reasoning_tokens: count.nullish() }).nullish(),
  cache_read_input_tokens: count.nullish(),
  cache_creation_input_tokens: count.nullish(),
});

/**
 * The AI SDK's counts, completed from the provider's own usage in `raw`. Counts that are missing, negative or
 * fractional give `null`, so that the call is charged an estimate.
 */
export function usageFrom(counts: Partial<Usage>, raw: unknown): Usage | null {
  const { inputTokens, outputTokens, ...details } = counts;
  const hourWrites = anthropicUsage.safeParse(raw).data?.cache_creation.ephemeral_1h_input_tokens;
  const given = Object.entries({ ...details, cacheWrite1hTokens: details.cacheWrite1hTokens ?? hourWrites });
  const { data } = usageSchema.safeParse({
    inputTokens,
    outputTokens,
    ...Object.fromEntries(given.filter(([, tokens]) => tokens)),
  });
  // No request is empty, so an input of 0 is a server that does not count.
  if (!data?.inputTokens) return null;
  return { ...data, outputTokens: Math.max(data.outputTokens, wholeOutputIn(raw) ?? 0) };
}

/** Some OpenAI-compatible servers count reasoning outside `completion_tokens`, which their total gives away. */
export function wholeOutputIn(raw: unknown): number | undefined {
  const usage = isObject(raw) && "total_tokens" in raw ? chatUsage.safeParse(raw).data : undefined;
  if (!usage) return undefined;
  const { prompt_tokens: input, completion_tokens: output, total_tokens: total = 0 } = usage;
  const reasoning = usage.completion_tokens_details?.reasoning_tokens ?? 0;
  if (reasoning > output || (reasoning > 0 && total === input + output + reasoning))
    return output + reasoning;
  // With no figure for reasoning, the rest of the total is that, unless it may be a gateway's count of the cache.
  const mayBeCache = usage.cache_read_input_tokens || usage.cache_creation_input_tokens;
  return reasoning > 0 || mayBeCache ? output : Math.max(output, total - input);
}

/** What OpenRouter billed, to spread into a reply. Another server's `cost` may be in any unit. */
export function billedCostIn(raw: unknown, metadata: object | undefined): { costUsd?: number } {
  const usage = metadata && "openrouter" in metadata ? openRouterUsage.safeParse(raw).data : undefined;
  if (!usage) return {};
  // With the user's own key for the provider behind it, `cost` is only OpenRouter's fee.
  const upstream = usage.is_byok ? usage.cost_details?.upstream_inference_cost : 0;
  return typeof upstream === "number" ? { costUsd: usage.cost + upstream } : {};
}
