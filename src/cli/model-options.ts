import { Option } from "commander";
import { parseBaseUrl } from "../agent/models/hosted/endpoint.ts";
import { PROVIDERS, type ProviderId } from "../agent/models/hosted/providers.ts";
import type { HostedSettings } from "../agent/models/hosted/settings.ts";
import { parseTemperature, samplingOf } from "../agent/models/sampling.ts";
import type { Model } from "../agent/ports.ts";
import { InputError } from "../run/input-error.ts";
import { ownPriceOf } from "../run/prices/own-prices.ts";
import type { Price } from "../run/prices/price.ts";
import { effort, modelInfo, type ModelInfo, type Sampling } from "../run/values.ts";
import { companyProxyFor } from "../watch/proxy/company-proxy.ts";
import { parsePrices, priceOption } from "./price-option.ts";

export interface ModelOptions {
  provider?: ProviderId;
  baseUrl?: string;
  model?: string;
  protocol: ModelInfo["protocol"];
  price?: string[];
  temperature?: string;
  effort?: Sampling["effort"];
}

const ANY_KEY = "LOOPSCOPE_API_KEY";

/** The variables that each provider's own tools read. */
const USUAL_KEYS: Partial<Record<ProviderId, string[]>> = {
  openai: ["OPENAI_API_KEY"],
  anthropic: ["ANTHROPIC_API_KEY"],
  google: ["GEMINI_API_KEY", "GOOGLE_GENERATIVE_AI_API_KEY"],
  openrouter: ["OPENROUTER_API_KEY"],
};

export function modelOptions(): Option[] {
  return [
    new Option(
      "--provider <NAME>",
      `who serves the model; its key is read from its usual variable, such as OPENAI_API_KEY, or ${ANY_KEY}`,
    ).choices(Object.keys(PROVIDERS)),
    new Option(
      "--base-url <URL>",
      `an OpenAI-compatible server, or another address for --provider; its key is read from ${ANY_KEY}`,
    ),
    new Option("--model <NAME>", "the model's name at that provider or server"),
    new Option("--protocol <P>", "how the model calls tools: natively, or by writing JSON")
      .choices(modelInfo.shape.protocol.options)
      .default("native"),
    new Option("--temperature <T>", "from 0 to 2; sent only if given"),
    new Option("--effort <LEVEL>", "how hard a reasoning model thinks; sent only if given").choices(
      effort.options,
    ),
    priceOption(),
  ];
}

/** The price that `--price` gives this model. One for another model is a slip, which would leave a budget unenforced. */
export function givenPriceOf(model: string, { price: given }: ModelOptions): Price | undefined {
  const price = ownPriceOf(model, parsePrices(given));
  if (given && !price) throw new InputError(`--price must name the model in use, which is "${model}".`);
  return price;
}

/** Returns `undefined` if the options name no real model. */
export function hostedSettingsOf(options: ModelOptions, env = process.env): HostedSettings | undefined {
  const { provider = "compatible", model, protocol } = options;
  const sampling = samplingOf({
    temperature: options.temperature === undefined ? undefined : parseTemperature(options.temperature),
    effort: options.effort,
  });
  if ((options.provider ?? options.baseUrl ?? model) === undefined) {
    const [given] = Object.keys(sampling);
    if (given) throw new InputError(`The simulated model takes no --${given}. Name a real one with --model.`);
    return undefined;
  }
  const { label, seller, baseUrl: usualUrl } = PROVIDERS[provider];
  const { baseUrl = usualUrl } = options;
  if (model === undefined || baseUrl === "") {
    throw new InputError(
      usualUrl
        ? "--provider and --model go together."
        : "--base-url and --model go together. For a known provider, give --provider and --model.",
    );
  }

  // A provider's own key must not follow --base-url to somebody else's server.
  const isUsualUrl = baseUrl === usualUrl;
  const variables = [...((isUsualUrl && USUAL_KEYS[provider]) || []), ANY_KEY];
  const apiKey = variables.map((name) => env[name]?.trim()).find(Boolean) ?? "";
  if (seller && apiKey === "") {
    const where = isUsualUrl ? "" : ", the only key that is sent to a --base-url";
    throw new InputError(`${label} needs an API key. Set ${variables.join(" or ")}${where}.`);
  }
  const price = givenPriceOf(model, options);
  return { provider, baseUrl, model, protocol, apiKey, ...sampling, ...(price && { price }) };
}

export async function modelOf(options: ModelOptions): Promise<Model | undefined> {
  const settings = hostedSettingsOf(options);
  if (!settings) return undefined;
  const proxy = companyProxyFor(new URL(parseBaseUrl(settings.baseUrl)));
  if (proxy) {
    // Node's `fetch` ignores HTTPS_PROXY.
    const { ProxyAgent, setGlobalDispatcher } = await import("undici");
    setGlobalDispatcher(new ProxyAgent(proxy));
  }
  return (await import("../agent/models/hosted/hosted-model.ts")).hostedModel(settings);
}
