import { isLocal } from "../../agent/models/hosted/endpoint.ts";

/** Chrome asks for this permission only when a page tries to reach a more private address than the page's own. */
export async function isLocalAccessDenied(baseUrl: string): Promise<boolean> {
  const target = privacyOf(baseUrl);
  if (target <= privacyOf(location.href)) return false;
  // Chrome 145 split the one permission of Chrome 142 in two. A browser rejects a name that it does not know.
  const stateOf = async (name: string) => (await navigator.permissions.query({ name } as never)).state;
  const state = await stateOf(target === LOOPBACK ? "loopback-network" : "local-network")
    .catch(() => stateOf("local-network-access"))
    .catch(() => undefined);
  return state === "denied";
}

const [PUBLIC, LOCAL, LOOPBACK] = [0, 1, 2];

function privacyOf(url: string): number {
  if (!isLocal(url)) return PUBLIC;
  return /^127\.|localhost$|^\[::1\]$/.test(new URL(url).hostname) ? LOOPBACK : LOCAL;
}
