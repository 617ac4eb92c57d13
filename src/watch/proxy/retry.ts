/** A client retries its own requests. It never sees those that the proxy makes, so the proxy retries them. */
import { setTimeout as sleep } from "node:timers/promises";
import { backOffMs } from "../../agent/clock.ts";
import { retryAfterMs } from "../../agent/models/hosted/retry-after.ts";
import type { Policy } from "../../engine/policy.ts";
import type { Answer } from "./relay.ts";

/** The client hears nothing meanwhile, and may give up. */
const LONGEST_WAIT_MS = 30_000;

/** Only a call that was turned away by its status is made again, since that costs nothing. */
export async function withRetries(
  call: () => Promise<Answer | Error>,
  { retries }: Policy,
  signal: AbortSignal,
): Promise<Answer | Error> {
  for (let retry = 1; ; retry++) {
    const answer = await call();
    if (answer instanceof Error || !retries || retry > retries.max) return answer;
    const { status, headers } = answer.head;
    const isTransient = status === 408 || status === 429 || status >= 500;
    const asked = retryAfterMs(answer.error ?? "", { "retry-after": String(headers["retry-after"] ?? "") });
    const waitMs = asked ?? backOffMs(retry);
    if (!isTransient || waitMs > LONGEST_WAIT_MS) return answer;
    // Once the signal is aborted, the next call fails at once.
    await sleep(waitMs, undefined, { signal }).catch(() => {});
  }
}
