import { expect, it, vi } from "vitest";

const OWN = { source: "own", asModel: "", inputUsd: "3", outputUsd: "15" };

async function storeWith(state) {
  const localStorage = { getItem: () => JSON.stringify({ version: 1, state }), setItem() {} };
  vi.stubGlobal("window", { localStorage, addEventListener() {} });
  vi.stubGlobal("addEventListener", () => {});
  vi.resetModules();
  return import("./model-choice.ts");
}

it.each(["https://llm.test/v1", "https://llm.test/v1/", " https://LLM.test/v1/chat/completions"])(
  "finds at %j a price that version 1 stored under another spelling",
  async (baseUrl) => {
    const { useModelChoice, priceChoiceOf } = await storeWith({
      servers: { compatible: { baseUrl, model: "big" } },
      prices: { "https://llm.test/v1// big": OWN, "https://llm.test/v1 big": { ...OWN, source: "default" } },
    });
    expect(priceChoiceOf({ ...useModelChoice.getState(), kind: "compatible" })).toEqual(OWN);
  },
);
