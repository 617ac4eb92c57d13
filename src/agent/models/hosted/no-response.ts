/** Finds out why a request got no response at all. */
import { APICallError } from "ai";
import { isObject } from "../../../run/json.ts";
import type { Fault } from "../../ports.ts";
import { endpointFetch, type Endpoint } from "./endpoint.ts";
import { LIST_REQUESTS } from "./list-requests.ts";
import type { Provider } from "./providers.ts";

export interface Contact {
  endpoint: Endpoint;
  api: Provider["api"];
  /** This page has read a reply from the server before, so CORS allows it. */
  hasAnswered: boolean;
}

const PROBE_MS = 3000;

const FAULTS = {
  unreachable: {
    says: "could not be reached. Check that the server is running, and that the address and port are right.",
    isTransient: true,
  },
  dropped: {
    says: "is up, but the connection was lost before a reply came. Check the server's log, and any proxy in front of it.",
    isTransient: true,
  },
  redirected: {
    says: "redirects to another address, and redirects are not followed. Enter that address instead.",
    isTransient: false,
  },
  wrongKey: { says: "did not accept the key. Check the API key.", isTransient: false },
  cors: {
    says: "is up, but did not let this page read its reply (CORS). Allow this page's origin on the server, and check the key: some servers leave CORS headers off their errors.",
    isTransient: false,
  },
  forbidden: {
    says: 'is on your own machine or network, and the browser has not let this page reach it (Local Network Access). Allow "Local network" or "Apps on device" in the site settings beside the address bar, or open Loopscope on localhost.',
    isTransient: false,
  },
};

type Why = keyof typeof FAULTS;

export async function noResponse(error: Error, contact: Contact): Promise<Fault> {
  const why = APICallError.isInstance(error) || error.cause ? whyInNode(error) : await whyInBrowser(contact);
  const { says, isTransient } = FAULTS[why];
  const message = `${contact.endpoint.baseUrl} ${says}`;
  return { type: "fault", message, isTransient, mayBeBilled: why === "dropped" };
}

function whyInNode({ cause }: Error): Why {
  const { code, message } = isObject(cause) ? cause : {};
  if (code === "ECONNRESET" || code === "EPIPE" || code === "UND_ERR_SOCKET") return "dropped";
  return message === "unexpected redirect" ? "redirected" : "unreachable";
}

/** A browser throws the same bare TypeError whatever the cause, so requests that cost nothing tell them apart. */
async function whyInBrowser({ endpoint, api, hasAnswered }: Contact): Promise<Why> {
  const { baseUrl, apiKey } = endpoint;
  const { path, headers } = LIST_REQUESTS[api];
  const list = await probe(endpointFetch, baseUrl + path, { headers: headers(apiKey) });
  if (list) return list.status === 401 ? "wrongKey" : "dropped";
  // A `no-cors` request never reads the reply, so it succeeds whenever the server is up.
  if (await probe(fetch, baseUrl, { mode: "no-cors" })) return hasAnswered ? "dropped" : "cors";
  return (await endpoint.isLocalAccessDenied?.(baseUrl)) ? "forbidden" : "unreachable";
}

function probe(send: typeof fetch, url: string, init: RequestInit): Promise<Response | undefined> {
  return send(url, { ...init, signal: AbortSignal.timeout(PROBE_MS) }).catch(() => undefined);
}
