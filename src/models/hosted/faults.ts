/** Turns whatever went wrong with a request into its likely cause and the next step. */
import { APICallError } from "ai";
import type { Fault } from "../../loop/ports.ts";
import { isObject } from "../../trace/json.ts";
import { clip, messageOf } from "../../trace/words.ts";
import { withoutKey, type Endpoint } from "./endpoint.ts";

export const CUT_OFF: Fault = {
  type: "fault",
  message:
    "The reply broke off before its end. The server may have stopped, or a proxy may have closed the stream.",
  passing: true,
  mayBeBilled: true,
};

const OVERFLOW = /context[ _](length|size|window)|prompt is too long|too many tokens|input token count/i;
const NO_CREDIT = /insufficient[ _](quota|credits?|funds)|credit balance/i;

export async function diagnose(error: unknown, endpoint: Endpoint, hasAnswered: boolean): Promise<Fault> {
  const said = clip(withoutKey(wordsOf(error), endpoint), 300);
  if (APICallError.isInstance(error) && error.statusCode !== undefined) {
    if (error.statusCode < 400) return CUT_OFF;
    const [cause, passing] = causeOf(error.statusCode, `${error.message} ${error.responseBody}`);
    const message = `${cause} The server said: ${error.statusCode} ${said}`;
    return {
      type: "fault",
      message,
      passing,
      mayBeBilled: false,
      retryAfterMs: retryAfterMs(error.responseHeaders),
    };
  }
  if (error instanceof TypeError || APICallError.isInstance(error))
    return noResponse(error, endpoint, hasAnswered);
  return { ...CUT_OFF, message: `${CUT_OFF.message} It ended with: ${said}`, passing: !OVERFLOW.test(said) };
}

/** An error inside a stream can be a plain object. */
function wordsOf(error: unknown): string {
  if (error instanceof Error || !isObject(error)) return messageOf(error);
  return typeof error.message === "string" ? error.message : JSON.stringify(error);
}

function causeOf(status: number, body: string): [cause: string, passing: boolean] {
  if (status === 401 || /api[ _]key not valid/i.test(body))
    return ["The key is wrong or missing. Check the API key.", false];
  if (status === 402 || NO_CREDIT.test(body))
    return ["The account has no credit left. Add some, or use another key.", false];
  if (status === 403)
    return ["The key may not use this model, or not from here. Check its permissions.", false];
  if (status === 404) {
    return [
      "Nothing is at this address. Check the model's name, and the base URL, which often ends in /v1.",
      false,
    ];
  }
  if (status === 429) return ["The provider is limiting the rate of requests. Wait, then run again.", true];
  if (OVERFLOW.test(body)) {
    return [
      "The transcript no longer fits the model's context. Lower the limits, or use a larger context.",
      false,
    ];
  }
  if (status === 408 || status >= 500)
    return ["The server is failing or overloaded. Try later, or check its log.", true];
  return ["The server rejected the request. If its model has no tool calling, try the JSON protocol.", false];
}

function retryAfterMs(headers: Record<string, string> | undefined): number | undefined {
  const value = headers?.["retry-after"];
  if (!value) return undefined;
  const ms = /^[\d.]+$/.test(value) ? Number(value) * 1000 : Date.parse(value) - Date.now();
  return ms > 0 ? Math.round(ms) : undefined;
}

async function noResponse(error: Error, { baseUrl }: Endpoint, hasAnswered: boolean): Promise<Fault> {
  // A browser gives the same bare TypeError for a CORS refusal as for a dead server. A request that does not
  // ask to read the reply, and carries no key, tells them apart.
  const isRefused = error instanceof TypeError && !hasAnswered && (await isListening(baseUrl));
  const message = isRefused
    ? `${baseUrl} is up, but did not let this page read its reply (CORS). Allow this page's origin on the server, and check the key: some servers leave CORS headers off their errors.`
    : `${baseUrl} could not be reached. Check that the server is running, and that the address and port are right.`;
  return { type: "fault", message, passing: !isRefused, mayBeBilled: false };
}

function isListening(url: string): Promise<boolean> {
  return fetch(url, { mode: "no-cors", signal: AbortSignal.timeout(3000) }).then(
    () => true,
    () => false,
  );
}
