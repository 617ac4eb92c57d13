import type { IncomingHttpHeaders } from "node:http";
import type { ProxySetup } from "../ports.ts";
import { ANTHROPIC } from "./wires/anthropic.ts";
import { CHAT } from "./wires/chat.ts";
import { RESPONSES } from "./wires/responses.ts";
import type { Wire } from "./wires/wire.ts";

export interface Route {
  upstream: URL;
  /** With its query. It is never parsed as a URL, so nothing in it can change the host. */
  path: string;
  /** Absent for a route that passes through. */
  wire: Wire | undefined;
  /** Azure names the model in the path. */
  deployment?: string;
}

const WIRES = new Map([
  ["openai/chat/completions", CHAT],
  ["openai/responses", RESPONSES],
  ["anthropic/messages", ANTHROPIC],
]);

const TARGET = /^\/(openai|anthropic|azure)(\/v1(?=\/))?(\/[^?]*)(?:\?(.*))?$/;
const CLIMBS = /(?:[/\\]|%2f|%5c)(?:\.|%2e){2}(?:[/\\;]|%2f|%5c|$)/i;
/** What comes before the operation in a path of Azure's, such as `/openai/deployments/gpt-4o`. */
const AZURE_OPENING = /^(?:\/openai)?(?:\/v1)?(?:\/deployments\/([^/]+))?/;

const LEADS_OUT = "The path leads out of the upstream's own.";
export const NO_AZURE =
  "A request for Azure was not forwarded, since Loopscope does not know its address. Start `loopscope watch` with --azure-url.";

const CHATGPT = new URL("https://chatgpt.com/backend-api/codex");

/** Codex with a ChatGPT login calls another server than OpenAI's API. An upstream that the user named stays. */
export function upstreamsFor(
  headers: IncomingHttpHeaders,
  upstreams: ProxySetup["upstreams"],
): ProxySetup["upstreams"] {
  const isLogin = headers["chatgpt-account-id"] && upstreams.openai.hostname === "api.openai.com";
  return isLogin ? { ...upstreams, openai: CHATGPT } : upstreams;
}

/** Gives the reason where the request must not be forwarded. */
export function routeOf(method: string, target: string, upstreams: ProxySetup["upstreams"]): Route | string {
  const [, provider, version = "", rest = "", query] = TARGET.exec(target) ?? [];
  if (!provider || CLIMBS.test(rest)) return LEADS_OUT;

  function route(upstream: URL, path: string, operation: string, deployment?: string): Route {
    const search = [upstream.search.slice(1), query].filter(Boolean).join("&");
    const wire = method === "POST" ? WIRES.get(operation.replace(/\/$/, "")) : undefined;
    return { upstream, path: `${baseOf(upstream)}${path}${search && `?${search}`}`, wire, deployment };
  }

  const { openai, anthropic, azure } = upstreams;
  if (provider === "anthropic") {
    // The AI SDK takes Anthropic's address to end in /v1, and Anthropic's own clients take it not to.
    const added = baseOf(anthropic).endsWith("/v1") ? "" : rest.startsWith("/messages") ? "/v1" : version;
    return route(anthropic, added + rest, provider + rest);
  }

  const [opening = "", deployment] = AZURE_OPENING.exec(rest) ?? [];
  const operation = `openai${rest.slice(opening.length)}`;
  if (provider === "azure") return azure ? route(azure, version + rest, operation, deployment) : NO_AZURE;
  // JavaScript's `AzureOpenAI` prefers OPENAI_BASE_URL to its own variable, so its key and prompt can arrive here.
  const apiVersion = new URLSearchParams(query).get("api-version");
  const isAzureForm = deployment !== undefined || apiVersion !== null;
  if (!isAzureForm || isAzure(openai, apiVersion)) return route(openai, rest, operation, deployment);
  return azure ? route(azure, `/openai${rest}`, operation, deployment) : NO_AZURE;
}

function baseOf({ pathname }: URL): string {
  return pathname.replace(/\/+$/, "");
}

/** The user may have named Azure, or a gateway in its shape, as the OpenAI upstream. */
function isAzure(upstream: URL, apiVersion: string | null): boolean {
  // Other providers' addresses end in /openai/v1 too. Azure's takes a version that is no date.
  const shape = /^\D/.test(apiVersion ?? "") ? /\/openai\/v1$/ : /\/openai($|\/deployments\/)/;
  return /\.azure(-api)?\.\w+$/.test(upstream.hostname) || shape.test(baseOf(upstream));
}
