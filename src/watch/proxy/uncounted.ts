/** A limit in dollars must never be passed over in silence, so a call that it cannot count is refused. */
import type { ProxySetup } from "../ports.ts";
import type { ClientRequest } from "./client-request.ts";
import { priceOf } from "./pricing.ts";

export const GIVE_A_PRICE = "Give one with --price MODEL=INPUT,OUTPUT.";

/** These ask no model to work. Any other POST may be billed. */
const FREE_ROUTE = /\/(?:count_tokens|input_tokens|moderations|cancel|files|uploads|conversations)(?:[/?]|$)/;

/** Why a request is refused. `asked` is the reason why it cannot be followed, where it cannot. */
export function whyUncounted(setup: ProxySetup, asked: ClientRequest | string): string | undefined {
  const limit = setup.budget
    ? "--budget"
    : setup.mode === "enforce" && setup.needsPrices?.() && "the policy's limit in dollars";
  if (!limit) return undefined;
  if (typeof asked === "string")
    return `A request was refused, because it ${asked}, and so ${limit} cannot count it.`;
  if (priceOf(asked.model, asked.upstream, setup.prices)) return undefined;
  return `A call was refused, because ${limit} cannot count it: no price is known for the model "${asked.model}". ${GIVE_A_PRICE}`;
}

/** The same, for a route that would pass through. */
export function whyUncountedRoute(
  { budget }: ProxySetup,
  method: string | undefined,
  path: string,
): string | undefined {
  if (!budget || method !== "POST" || FREE_ROUTE.test(path)) return undefined;
  return `A request to ${path.split("?")[0]} was refused, because --budget cannot count it. Send it straight to the provider, or leave --budget out.`;
}
