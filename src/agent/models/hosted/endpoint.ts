import { InputError } from "../../../run/input-error.ts";
import { isObject } from "../../../run/json.ts";
import { isPlaceholder } from "../../../run/secrets.ts";

/** Where a model is served, and the key that may go there and nowhere else. */
export interface Endpoint {
  baseUrl: string;
  apiKey: string;
  /** Browser only: whether the browser has denied this page access to a local-network address. */
  isLocalAccessDenied?: (baseUrl: string) => Promise<boolean>;
}

export function parseBaseUrl(text: string): string {
  const url = URL.parse(text.trim());
  if (!url || !["http:", "https:"].includes(url.protocol)) {
    throw new InputError(
      "The base URL must be an http:// or https:// address, such as http://127.0.0.1:8080/v1.",
    );
  }
  // The address appears in error messages, which are stored, so it may hold no secret.
  if (url.username || url.password || url.search || url.hash) {
    throw new InputError("The base URL must hold no user name, password, ? or #. A key has its own field.");
  }
  return url.href.replace(/(\/chat\/completions)?\/*$/, "");
}

/** One spelling of an address, under which prices are filed: a last "/" makes no difference. Empty if it is invalid. */
export function addressOf(baseUrl: string): string {
  try {
    return parseBaseUrl(baseUrl);
  } catch {
    return "";
  }
}

export function parseApiKey(text: string): string {
  const key = text.trim();
  if (/^[!-~]*$/.test(key)) return key;
  throw new InputError(
    "The API key must hold only ASCII letters, digits and signs, with no spaces. Copy it again.",
  );
}

const OWN_NETWORK =
  /^(localhost|.*\.local(host)?|\[::1\]|(127|10)(\.\d+){3}|(192\.168|172\.(1[6-9]|2\d|3[01]))(\.\d+){2})$/;

/** A server on this machine or its network is taken to cost nothing. */
export function isLocal(baseUrl: string): boolean {
  return OWN_NETWORK.test(URL.parse(baseUrl.trim())?.hostname ?? "");
}

/** Some providers quote the key back. A placeholder is no secret, and may be a word of the answer, so it is left. */
export function withoutKey(text: string, { apiKey }: Endpoint): string {
  return isPlaceholder(apiKey) ? text : text.replaceAll(apiKey, "[your key]");
}

/** A copy of JSON data with the key taken out of every text and name in it. */
export function withoutKeyAnywhere<Data>(data: Data, endpoint: Endpoint): Data {
  const clean = (_: string, value: unknown) => {
    if (typeof value === "string") return withoutKey(value, endpoint);
    if (!isObject(value)) return value;
    return Object.fromEntries(Object.entries(value).map(([name, one]) => [withoutKey(name, endpoint), one]));
  };
  return JSON.parse(JSON.stringify(data, clean)) as Data;
}

export const endpointFetch: typeof fetch = (input, init) => {
  const headers = new Headers(init?.headers);
  // The SDK sets a user agent, which makes some browsers fail the preflight of strict servers.
  headers.delete("user-agent");
  // A redirect would carry the key to an address that the user never entered.
  return fetch(input, { ...init, headers, redirect: "error" });
};
