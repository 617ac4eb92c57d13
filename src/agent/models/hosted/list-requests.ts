import { ANTHROPIC_BROWSER_HEADER, type Provider } from "./providers.ts";

const bearer = (key: string): Record<string, string> => (key ? { authorization: `Bearer ${key}` } : {});

/** How each API is asked for its models. */
export const LIST_REQUESTS: Record<
  Provider["api"],
  { path: string; headers: (key: string) => Record<string, string> }
> = {
  openai: { path: "/models", headers: bearer },
  openrouter: { path: "/models", headers: bearer },
  compatible: { path: "/models", headers: bearer },
  google: { path: "/models?pageSize=1000", headers: (key) => ({ "x-goog-api-key": key }) },
  anthropic: {
    path: "/models?limit=1000",
    headers: (key) => ({ "x-api-key": key, "anthropic-version": "2023-06-01", ...ANTHROPIC_BROWSER_HEADER }),
  },
};
