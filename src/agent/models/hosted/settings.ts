import { InputError } from "../../../run/input-error.ts";
import type { Price } from "../../../run/prices/price.ts";
import type { ModelInfo, Sampling } from "../../../run/values.ts";
import { isLocal, parseApiKey, parseBaseUrl, type Endpoint } from "./endpoint.ts";
import { PROVIDERS, type ProviderId } from "./providers.ts";

export interface Connection extends Endpoint {
  provider: ProviderId;
}

export interface HostedSettings extends Connection, Sampling {
  model: string;
  protocol: ModelInfo["protocol"];
  /** Overrules the guess from the address, as for a local proxy in front of a paid service. */
  billed?: boolean;
  /** Overrules the list price, or the typical rate. */
  price?: Price;
  contextWindowTokens?: number;
}

export function endpointOf({ provider, baseUrl, apiKey, isLocalAccessDenied }: Connection): Endpoint {
  const endpoint = { baseUrl: parseBaseUrl(baseUrl), apiKey: parseApiKey(apiKey), isLocalAccessDenied };
  const { seller, label } = PROVIDERS[provider];
  if (seller && endpoint.apiKey === "") throw new InputError(`${label} needs an API key.`);
  return endpoint;
}

export function isBilled({
  provider,
  baseUrl,
  billed,
}: Pick<HostedSettings, "provider" | "baseUrl" | "billed">): boolean {
  return PROVIDERS[provider].seller !== undefined || (billed ?? !isLocal(baseUrl));
}
