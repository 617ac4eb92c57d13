/**
 * Claude signs its thinking together with the prompt, including messages that the guards added. The SDK's history
 * lacks those, so sending that thinking back would fail. This mark travels with the history and tells any later guard
 * to drop it.
 */
import { holdsBoundThinking } from "../../run/bound-thinking.ts";
import { isObject } from "../../run/json.ts";
import type { SdkMessage } from "./sdk-types.ts";

const MARK = { loopscope: { followsAside: true } };

export function markThinking<Part extends object>(part: Part): Part {
  const data = "providerMetadata" in part ? part.providerMetadata : undefined;
  return isObject(data) && holdsBoundThinking(data)
    ? { ...part, providerMetadata: { ...data, ...MARK } }
    : part;
}

/** Gives no message where the reply was all thinking, since providers reject an empty one. */
export function withoutMarkedThinking(reply: Extract<SdkMessage, { role: "assistant" }>): SdkMessage[] {
  if (!reply.content.some(isMarked)) return [reply];
  const content = reply.content
    .filter(({ type }) => type !== "reasoning")
    // OpenRouter keeps a copy of the thinking on a tool call.
    .map((part) => (isMarked(part) ? { ...part, providerOptions: undefined } : part));
  return content.length > 0 ? [{ ...reply, content }] : [];
}

function isMarked({ providerOptions }: Pick<SdkMessage, "providerOptions">): boolean {
  return providerOptions?.loopscope?.followsAside === true;
}
