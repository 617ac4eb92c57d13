import { later } from "../../kit/later.tsx";
import type { ModelKind } from "./kind.ts";

/** It takes no effort: WebLLM's models run with their reasoning off, since it would fill their small window. */
export const IN_BROWSER: ModelKind = {
  label: "WebLLM, in this browser",
  Fields: later(async () => (await import("../WebLlmFields.tsx")).WebLlmFields),
  create: async ({ webLlm, sampling }, price) =>
    (await import("../webllm.ts")).loadedWebLlm({ name: webLlm, price, ...sampling.webllm }),
};
