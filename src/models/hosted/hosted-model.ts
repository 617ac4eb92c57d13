import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import type { Model } from "../../loop/ports.ts";
import { TYPICAL_PRICE, UNKNOWN_PRICE } from "../../prices/price.ts";
import { InputError } from "../../trace/input-error.ts";
import type { ModelInfo } from "../../trace/values.ts";
import { withJsonProtocol } from "../json-protocol.ts";
import { endpointFetch, isLocal, parseApiKey, parseBaseUrl, type Endpoint } from "./endpoint.ts";
import { sdkCall } from "./sdk-call.ts";

export interface HostedSettings extends Endpoint {
  model: string;
  protocol: ModelInfo["protocol"];
}

/** A model on any OpenAI-compatible server. */
export function hostedModel(settings: HostedSettings): Model {
  const endpoint = { baseUrl: parseBaseUrl(settings.baseUrl), apiKey: parseApiKey(settings.apiKey) };
  const name = settings.model.trim();
  if (name === "") throw new InputError("The model needs a name: the one that the server knows it by.");

  const provider = createOpenAICompatible({
    name: "server",
    baseURL: endpoint.baseUrl,
    apiKey: endpoint.apiKey,
    fetch: endpointFetch,
    includeUsage: true,
    supportsStructuredOutputs: true,
  });
  const billed = !isLocal(endpoint.baseUrl);
  const model: Model = {
    info: { name, simulated: false, protocol: "native", contextWindowTokens: null, billed },
    price: billed ? UNKNOWN_PRICE : TYPICAL_PRICE,
    call: sdkCall(provider(name), endpoint),
  };
  return settings.protocol === "json" ? withJsonProtocol(model) : model;
}
