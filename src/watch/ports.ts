/** What the proxy needs from the rest of `loopscope watch`, and what it offers. `proxy/proxy.ts` has `createProxy`. */
import type { IncomingMessage, ServerResponse } from "node:http";
import type { Policy } from "../engine/policy.ts";
import type { Ledger } from "../engine/supervisor/ledger.ts";
import type { RunEvent } from "../run/events.ts";
import type { Json } from "../run/json.ts";
import type { OwnPrices } from "../run/prices/own-prices.ts";
import type { Run, RunHeader } from "../run/run.ts";
import type { Budget } from "./proxy/budget.ts";

/**
 * Where runs are kept. Each write is done when it returns, so killing the process loses no finished step. A write
 * never throws: the journal reports a full disk itself, once.
 */
export interface Journal {
  /** Adds events to a run, which the first call creates. The latest header holds. Its id is safe as a file name. */
  append(header: RunHeader, events: readonly RunEvent[]): void;
  /** A run that this process or an earlier one wrote. */
  read(runId: string): Run | undefined;
  /**
   * Adds a small value to the list under `key`, which is a digest in hex. The proxy keeps its index of runs here,
   * with a few keys for every model call, so the lists must outlast a restart and must not be held in memory.
   */
  remember(key: string, value: Json): void;
  /** The values under `key`, oldest first. It is asked a few times for each request that no run in memory claims. */
  recall(key: string): Json[];
}

export interface ProxySetup {
  /** The address for OpenAI ends in `/v1`, and the one for Anthropic does not. Azure's is a resource's endpoint. */
  upstreams: { openai: URL; anthropic: URL; azure?: URL };
  /** What must not be stored, by name, beside each request's own keys and any key with a well-known shape. */
  secrets?: Record<string, string>;
  mode: "observe" | "enforce";
  /** Asked at each request. It gives the same object until the policy changes. */
  policy(): Policy;
  /** Whether the user's own policy file sets a limit in dollars, which must then never be passed over. */
  needsPrices?: () => boolean;
  prices?: OwnPrices;
  /** One ceiling over all that is forwarded, in either mode. */
  budget?: Budget;
  journal: Journal;
  /** Used only while the policy has a `daily` limit. */
  ledger?: Ledger;
  /** Tells the user of a problem, in a sentence that holds no key. It may quote a client's text. */
  report(problem: string): void;
}

export interface Proxy {
  /**
   * Answers a request whose path starts with `/openai/`, `/anthropic/` or `/azure/`, and never rejects. The caller has checked
   * `Host`, `Origin` and the token, has taken the token out of the request, and has not read the body.
   */
  handle(request: IncomingMessage, response: ServerResponse): Promise<void>;
  /** Stops a run by hand. It gives `false` where the proxy only observes, or the run is not one of its own. */
  stop(runId: string): boolean;
  /** Ends the calls in flight, and resolves once they are recorded. */
  close(): Promise<void>;
}
