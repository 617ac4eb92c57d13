/** Turns whatever went wrong with a request into its likely cause and the next step. */
import { APICallError, type FinishReason } from "ai";
import { asText, isObject } from "../../../run/json.ts";
import { clip, messageOf } from "../../../run/words.ts";
import type { Fault } from "../../ports.ts";
import { withoutKey, type Endpoint } from "./endpoint.ts";
import { noResponse, type Contact } from "./no-response.ts";
import { NotAStreamError } from "./plain-reply.ts";
import { retryAfterMs } from "./retry-after.ts";

export const CUT_OFF: Fault = {
  type: "fault",
  message:
    "The reply broke off before its end. The server may have stopped, or a proxy may have closed the stream.",
  isTransient: true,
  mayBeBilled: true,
};

const OVERFLOW = /context[ _](length|size|window)|prompt is too long|too many tokens|input token count/i;
const NO_CREDIT = /insufficient[ _](quota|credits?|funds|balance)|credit balance/i;
const FILTERED = /content[ _](filter|(management )?policy)|flagged/i;
const NO_SAMPLING = /temperature|effort|thinking[ _]?level|support thinking|requested parameters/i;
const NO_TOOL_CALLING =
  /(not|n't|that) support (tool|function)|\b(tools?|tool use|(tool|function) calling) (is |are )?(not |un)supported|--jinja|--enable-auto-tool-choice/i;

/** For an error that was thrown. One that the provider reported inside its stream goes to `streamFault`. */
export async function diagnose(error: unknown, contact: Contact): Promise<Fault> {
  const said = quote(messageOf(error), contact.endpoint);
  if (error instanceof NotAStreamError) return { ...CUT_OFF, message: said, isTransient: false };
  if (APICallError.isInstance(error) && error.statusCode !== undefined) {
    const { statusCode, responseHeaders, responseBody = "" } = error;
    if (statusCode < 400) return CUT_OFF;
    const [cause, isTransient] = causeOf(statusCode, `${error.message} ${responseBody}`) ?? REJECTED;
    return {
      type: "fault",
      message: `${cause} The server said: ${statusCode} ${said}`,
      isTransient,
      mayBeBilled: false,
      isRateLimit: isTransient && statusCode === 429,
      retryAfterMs: retryAfterMs(responseBody, responseHeaders),
    };
  }
  if (error instanceof TypeError || APICallError.isInstance(error)) return noResponse(error, contact);
  return {
    ...CUT_OFF,
    message: `${CUT_OFF.message} It ended with: ${said}`,
    isTransient: !OVERFLOW.test(said),
  };
}

/** An error object that came with status 200. Its real status, if it has one, is inside it. */
export function streamFault(error: unknown, endpoint: Endpoint, hasBegun: boolean): Fault {
  const body = JSON.stringify(error);
  const { message, code, statusCode, metadata }: Record<string, unknown> = isObject(error)
    ? error
    : { message: error };
  const status = [statusCode, code].map(Number).find((one) => one >= 400 && one < 600) ?? statusNamedIn(body);
  const [cause, isTransient] = causeOf(status, body) ?? ENDED_IN_ERROR;
  // OpenRouter's message is often just "Provider returned error", with the provider's own words beside it.
  const upstream = isObject(metadata) && metadata.raw ? `: ${asText(metadata.raw)}` : "";
  const wasRejected = !hasBegun && (NO_CREDIT.test(body) || (status >= 400 && status < 500));
  return {
    type: "fault",
    message: `${cause} The server said: ${quote(typeof message === "string" ? message + upstream : body, endpoint)}`,
    isTransient,
    mayBeBilled: !wasRejected,
    isRateLimit: isTransient && status === 429,
    retryAfterMs: retryAfterMs(body),
  };
}

/** Failures that the SDK files under "other", beside harmless reasons such as "eos". */
const FAILED_FINISH =
  /error|abort|malformed|unexpected|missing|insufficient|too_many|prohibited|^(other|language)$/i;

/** A stream that came to its end, but whose finish reason says that it holds no usable reply. */
export function finishFault(
  { reason, rawReason, detail }: { reason: FinishReason; rawReason?: string; detail?: string },
  endpoint: Endpoint,
): Fault | undefined {
  const isRefused = reason === "content-filter";
  if (!isRefused && reason !== "error" && !FAILED_FINISH.test(rawReason ?? "")) return undefined;
  // OpenAI marks a refusal in the message, and finishes with "stop" or no reason.
  const name = rawReason && rawReason !== "stop" ? rawReason : isRefused ? "refusal" : "error";
  const [cause] = isRefused ? REFUSED : ENDED_IN_ERROR;
  const message = `${cause} The server said: ${quote(detail ? `${name}: ${detail}` : name, endpoint)}`;
  return { type: "fault", message, isTransient: false, mayBeBilled: true };
}

function quote(words: string, endpoint: Endpoint): string {
  return clip(withoutKey(words, endpoint), 300);
}

function statusNamedIn(body: string): number {
  if (/rate[ _]limit/i.test(body)) return 429;
  return /overloaded|server_error|api_error|unavailable|time(d )?out/i.test(body) ? 500 : 200;
}

type Cause = [advice: string, isTransient: boolean];

const REJECTED: Cause = ["The server rejected the request.", false];
const ENDED_IN_ERROR: Cause = ["The provider ended the reply with an error.", false];
const REFUSED: Cause = [
  "The model refused, or the provider's content filter stopped it. Reword the task, or use another model.",
  false,
];

function causeOf(status: number, body: string): Cause | undefined {
  if (status === 401 || /api[ _]key not valid/i.test(body))
    return ["The key is wrong or missing. Check the API key.", false];
  if (status === 402 || NO_CREDIT.test(body))
    return ["The account has no credit left. Add some, or use another key.", false];
  if (NO_TOOL_CALLING.test(body))
    return ["This model or server has no tool calling. Use the JSON protocol, or another model.", false];
  if (status === 429) return ["The provider is limiting the rate of requests. Wait, then run again.", true];
  if (FILTERED.test(body)) return REFUSED;
  if (status >= 400 && status < 500 && NO_SAMPLING.test(body))
    return [
      "This model does not take the temperature or reasoning effort that is set. Leave it unset.",
      false,
    ];
  if (status === 403)
    return ["The key may not use this model, or not from here. Check its permissions.", false];
  if (status === 404) {
    return [
      "Nothing is at this address. Check the model's name, and the base URL, which often ends in /v1.",
      false,
    ];
  }
  if (OVERFLOW.test(body)) {
    return [
      "The transcript no longer fits the model's context. Lower the limits, or use a larger context.",
      false,
    ];
  }
  if (status === 408 || status >= 500)
    return ["The server is failing or overloaded. Try later, or check its log.", true];
  return undefined;
}
