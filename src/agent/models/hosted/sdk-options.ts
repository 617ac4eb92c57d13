/** The settings of a request, in each provider's own words. */
import { streamText, type JSONValue, type wrapLanguageModel } from "ai";
import { InputError } from "../../../run/input-error.ts";
import type { Sampling } from "../../../run/values.ts";

export type SdkModel = Parameters<typeof wrapLanguageModel>[0]["model"];

type ProviderOptions = Record<string, Record<string, JSONValue | undefined>>;

/** Each SDK reads only the options under its own name. */
export function sdkOptions({ temperature, effort }: Sampling) {
  const providerOptions: ProviderOptions = {
    // `store: false` stops OpenAI keeping the conversation, so reasoning comes back encrypted and must be sent again.
    // Strict schemas are off because they allow no optional property, and many tools have one.
    openai: { store: false, strictJsonSchema: false, reasoningEffort: effort },
    server: { strictJsonSchema: false, reasoningEffort: effort },
    anthropic: { effort },
    google: effort ? { thinkingConfig: { thinkingLevel: effort } } : {},
    openrouter: {
      ...(effort && { reasoning: { effort } }),
      // Without this, OpenRouter silently drops a setting that the model does not take.
      ...((effort ?? temperature) !== undefined && { provider: { require_parameters: true } }),
    },
  };
  return { temperature, providerOptions };
}

/**
 * An SDK drops or clamps a setting that it knows a model not to take, and sends the request anyway. So a request is
 * built, without being sent, to see whether the settings are in it.
 */
export async function requireSent(
  sampling: Sampling,
  modelOn: (fetchWith: typeof fetch) => Promise<SdkModel>,
): Promise<void> {
  const { temperature, effort } = sampling;
  if ((effort ?? temperature) === undefined) return;
  let body = "";
  const model = await modelOn(async (_, init) => {
    body = init?.body as string;
    return new Response(null, { status: 400 });
  });
  const trial = { model, prompt: "Hello", ...sdkOptions(sampling), maxRetries: 0, onError: () => {} };
  await streamText(trial).consumeStream();

  const sentTemperature = /"temperature":([^,}]+)/.exec(body)?.[1];
  const { modelId } = model;
  if (effort && !body.includes(`:"${effort}"`))
    throw new InputError(`${modelId} takes no reasoning effort. Leave it unset, or use a reasoning model.`);
  if (temperature === undefined || Number(sentTemperature) === temperature) return;
  throw new InputError(
    sentTemperature
      ? `${modelId} takes a temperature of at most ${sentTemperature}.`
      : `${modelId} takes no temperature. Leave it unset, or use another model.`,
  );
}
