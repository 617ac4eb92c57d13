import { create } from "zustand";
import { persist } from "zustand/middleware";
import { addressOf } from "../../agent/models/hosted/endpoint.ts";
import { PROVIDERS, type ProviderId } from "../../agent/models/hosted/providers.ts";
import { DEFAULT_WEBLLM_MODEL, type WebLlmName } from "../../agent/models/webllm/catalogue.ts";
import { InputError } from "../../run/input-error.ts";
import type { PriceChoice } from "../../run/prices/price-choice.ts";
import type { PriceSetting } from "../../run/run.ts";
import type { ModelInfo, Sampling } from "../../run/values.ts";
import { followOtherTabs } from "../kit/follow-other-tabs.ts";

/** A provider's settings as they were typed. The key is kept elsewhere. */
export interface ServerChoice {
  baseUrl: string;
  model: string;
  protocol: ModelInfo["protocol"];
  contextWindow: string;
  billed?: boolean;
}

export interface ModelChoice {
  /** A key of `MODEL_KINDS`. */
  kind: string;
  webLlm: WebLlmName;
  servers: Partial<Record<ProviderId, ServerChoice>>;
  sampling: Partial<Record<string, Sampling>>;
  /** By `modelKeyOf`, so that a price entered for one model never prices another. */
  prices: Record<string, PriceChoice>;
}

export const useModelChoice = create(
  persist(
    (): ModelChoice => ({
      kind: "simulated",
      webLlm: DEFAULT_WEBLLM_MODEL,
      servers: {},
      sampling: {},
      prices: {},
    }),
    {
      name: "loopscope-model",
      version: 2,
      migrate: fromVersion1,
      // Every visit starts on the simulated model at the typical rate, which a link may have changed.
      partialize: ({ webLlm, servers, sampling, prices: { simulated: _forNow, ...prices } }) => ({
        webLlm,
        servers,
        sampling,
        prices,
      }),
      merge(stored, choice) {
        const { prices, ...rest } = (stored ?? {}) as Partial<ModelChoice>;
        const { simulated } = choice.prices;
        return { ...choice, ...rest, prices: { ...prices, ...(simulated && { simulated }) } };
      },
    },
  ),
);
followOtherTabs(useModelChoice.persist);

/** Version 1 filed a price under the address as it was typed. */
function fromVersion1(old: unknown): ModelChoice {
  const stored = old as ModelChoice;
  const prices = Object.entries(stored.prices ?? {})
    // Where two spellings come to one address, the price that the user gave comes last, and so is kept.
    .toSorted(([, a], [, b]) => Number(a.source !== "default") - Number(b.source !== "default"))
    .map(([key, price]) => [key.replace(/^\S+(?= )/, addressOf), price] as const);
  return { ...stored, sampling: stored.sampling ?? {}, prices: Object.fromEntries(prices) };
}

export function useIsSimulated(): boolean {
  return useModelChoice(({ kind }) => kind === "simulated");
}

export function isProvider(kind: string): kind is ProviderId {
  return kind in PROVIDERS;
}

export function serverOf({ servers }: ModelChoice, provider: ProviderId): ServerChoice {
  return (
    servers[provider] ?? {
      baseUrl: PROVIDERS[provider].baseUrl,
      model: "",
      protocol: "native",
      contextWindow: "",
    }
  );
}

/** Changing the address clears a "not billed" choice. Otherwise a paid server could escape the daily budget. */
export function changeServer(provider: ProviderId, change: Partial<ServerChoice>): void {
  useModelChoice.setState((choice) => {
    const server = serverOf(choice, provider);
    const billed = change.baseUrl === undefined ? server.billed : server.billed || undefined;
    return { servers: { ...choice.servers, [provider]: { ...server, billed, ...change } } };
  });
}

export function changeSampling(change: Sampling): void {
  useModelChoice.setState(({ kind, sampling }) => ({
    sampling: { ...sampling, [kind]: { ...sampling[kind], ...change } },
  }));
}

function modelKeyOf(choice: ModelChoice): string {
  if (!isProvider(choice.kind)) return choice.kind;
  const { baseUrl, model } = serverOf(choice, choice.kind);
  return `${addressOf(baseUrl)} ${model.trim()}`;
}

const DEFAULT_PRICE: PriceChoice = { source: "default", asModel: "", inputUsd: "", outputUsd: "" };

export function priceChoiceOf(choice: ModelChoice): PriceChoice {
  return choice.prices[modelKeyOf(choice)] ?? DEFAULT_PRICE;
}

export function changePrice(change: Partial<PriceChoice>): void {
  useModelChoice.setState((choice) => ({
    prices: { ...choice.prices, [modelKeyOf(choice)]: { ...priceChoiceOf(choice), ...change } },
  }));
}

export function priceChoiceFor(setting: PriceSetting | undefined): PriceChoice {
  if (!setting) return DEFAULT_PRICE;
  if ("asModel" in setting) return { ...DEFAULT_PRICE, source: "as", asModel: setting.asModel };
  return {
    ...DEFAULT_PRICE,
    source: "own",
    inputUsd: asRate(setting.inputUsd),
    outputUsd: asRate(setting.outputUsd),
  };
}

/** Prices the simulated model as a stored run or a link had it. */
export function priceSimulatedAs(setting: PriceSetting | undefined): void {
  useModelChoice.setState(({ prices }) => ({ prices: { ...prices, simulated: priceChoiceFor(setting) } }));
}

export function asRate(usd: number): string {
  return usd.toLocaleString("en-US", { useGrouping: false, maximumFractionDigits: 20 });
}

export function parseContextWindow(text: string): number | undefined {
  if (text.trim() === "") return undefined;
  if (/^\d+$/.test(text.trim()) && Number(text) >= 512) return Number(text);
  throw new InputError("The context window must be a whole number of 512 tokens or more, or empty.");
}
