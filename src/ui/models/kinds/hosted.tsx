import { PROVIDERS, type ProviderId } from "../../../agent/models/hosted/providers.ts";
import { isBilled } from "../../../agent/models/hosted/settings.ts";
import type { Price } from "../../../run/prices/price.ts";
import { later } from "../../kit/later.tsx";
import { keyFor, useKeys } from "../keys.ts";
import { isLocalAccessDenied } from "../local-access.ts";
import { parseContextWindow, serverOf, type ModelChoice } from "../model-choice.ts";
import type { ModelKind } from "./kind.ts";

const ServerFields = later(async () => (await import("../ServerFields.tsx")).ServerFields);

/** One kind for each provider. */
export const HOSTED = Object.fromEntries(
  (Object.keys(PROVIDERS) as ProviderId[]).map((id) => [id, kindOf(id)]),
);

function kindOf(provider: ProviderId): ModelKind {
  async function create(choice: ModelChoice, price: Price | undefined, apiKey: string) {
    const { contextWindow, ...server } = serverOf(choice, provider);
    const { hostedModel } = await import("../../../agent/models/hosted/hosted-model.ts");
    const contextWindowTokens = parseContextWindow(contextWindow);
    const settings = { ...server, ...choice.sampling[provider], contextWindowTokens };
    return hostedModel({ ...settings, provider, apiKey, isLocalAccessDenied, price });
  }

  return {
    label: PROVIDERS[provider].label,
    group: PROVIDERS[provider].seller ? "With your API key" : "On your own server",
    Fields: () => <ServerFields provider={provider} />,
    takesEffort: true,
    isBilled: (choice) => isBilled({ provider, ...serverOf(choice, provider) }),
    create: (choice, price) =>
      create(choice, price, keyFor(useKeys.getState(), serverOf(choice, provider).baseUrl).secret),
    async quote(choice, price) {
      const isNamed = serverOf(choice, provider).model.trim() !== "";
      return isNamed ? (await create({ ...choice, sampling: {} }, price, "unused")).price : price;
    },
  };
}
