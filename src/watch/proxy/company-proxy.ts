import { getProxyForUrl } from "proxy-from-env";
import { isLoopback } from "../server/access.ts";

/**
 * The proxy that `HTTPS_PROXY`, `HTTP_PROXY` or `ALL_PROXY` names for an address, unless `NO_PROXY` exempts it. A
 * company's proxy cannot reach a plain server on this machine, such as Ollama.
 */
export function companyProxyFor(url: URL): string | undefined {
  if (url.protocol === "http:" && isLoopback(url.hostname)) return undefined;
  const proxy = getProxyForUrl(url.href);
  if (proxy === "" || /^https?:/.test(proxy)) return proxy || undefined;
  throw new Error(
    `Only an HTTP proxy can be used, and the environment names a ${proxy.split(":")[0]} one. Set HTTPS_PROXY, or NO_PROXY.`,
  );
}
