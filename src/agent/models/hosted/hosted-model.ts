import { InputError } from "../../../run/input-error.ts";
import { TYPICAL_PRICE, UNKNOWN_PRICE } from "../../../run/prices/price.ts";
import type { Model } from "../../ports.ts";
import { withJsonProtocol } from "../json-protocol/json-protocol.ts";
import { samplingOf } from "../sampling.ts";
import type { Endpoint } from "./endpoint.ts";
import { isOllama, withToolsWithheld } from "./ollama.ts";
import { streamingFetch } from "./plain-reply.ts";
import { ANTHROPIC_BROWSER_HEADER, PROVIDERS, type Provider } from "./providers.ts";
import { sdkCall } from "./sdk-call.ts";
import { requireSent, type SdkModel } from "./sdk-options.ts";
import { endpointOf, isBilled, type HostedSettings } from "./settings.ts";

interface SdkOptions {
  baseURL: string;
  apiKey: string;
  fetch: typeof fetch;
}

/** Each SDK is loaded when it is first used. */
const SDKS: Record<Provider["api"], (options: SdkOptions) => Promise<(model: string) => SdkModel>> = {
  openai: async (options) => (await import("@ai-sdk/openai")).createOpenAI(options),
  google: async (options) => (await import("@ai-sdk/google")).createGoogleGenerativeAI(options),
  anthropic: async (options) =>
    (await import("@ai-sdk/anthropic")).createAnthropic({ ...options, headers: ANTHROPIC_BROWSER_HEADER }),
  openrouter: async (options) => (await import("./openrouter.ts")).openRouter(options),
  compatible: async (options) =>
    (await import("@ai-sdk/openai-compatible")).createOpenAICompatible({
      ...options,
      name: "server",
      includeUsage: true,
      supportsStructuredOutputs: true,
    }),
};

export async function hostedModel(settings: HostedSettings): Promise<Model> {
  const endpoint = endpointOf(settings);
  const name = settings.model.trim();
  if (name === "") throw new InputError("The model needs a name: the one that the server knows it by.");

  const provider = PROVIDERS[settings.provider];
  const billed = isBilled(settings);
  const listing = billed ? await listingOf(name, provider, endpoint) : undefined;
  const contextWindowTokens = settings.contextWindowTokens ?? listing?.contextWindowTokens ?? null;
  const sampling = samplingOf(settings);
  const modelOn = async (fetch: SdkOptions["fetch"]) =>
    (await SDKS[provider.api]({ baseURL: endpoint.baseUrl, apiKey: endpoint.apiKey, fetch }))(name);
  await requireSent(sampling, modelOn);
  const call = sdkCall(await modelOn(streamingFetch), endpoint, provider.api, sampling);
  const model: Model = {
    info: { name, simulated: false, protocol: "native", contextWindowTokens, billed, ...sampling },
    price: settings.price ?? listing?.price ?? (billed ? UNKNOWN_PRICE : TYPICAL_PRICE),
    call: isOllama(settings) ? withToolsWithheld(call) : call,
  };
  return settings.protocol === "json" ? withJsonProtocol(model) : model;
}

/** An unknown server may charge anything for a well-known model, so only a known seller's list price counts. */
async function listingOf(model: string, provider: Provider, { baseUrl }: Endpoint) {
  const { findListing, sellerAt } = await import("../../../run/prices/list-price.ts");
  const seller = provider.seller ?? sellerAt(baseUrl);
  return seller === undefined ? undefined : findListing(model, seller);
}
