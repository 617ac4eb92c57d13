/**
 * Newer Claude models sign their thinking together with the system prompt, the tools and the messages before it,
 * and answer 400 where any of those has changed. They do accept the reply without its thinking.
 */
import { isObject } from "./json.ts";

/**
 * Whether the AI SDK's provider data for a part of a reply holds such signed thinking. Other models' thinking must be
 * sent back.
 */
export function holdsBoundThinking(data: unknown): boolean {
  if (!isObject(data)) return false;
  const { anthropic, bedrock, openrouter } = data;
  const details = isObject(openrouter) ? openrouter.reasoning_details : undefined;
  return (
    [anthropic, bedrock].some((own) => isObject(own) && Boolean(own.signature ?? own.redactedData)) ||
    (Array.isArray(details) && details.some((one) => isObject(one) && one.format === "anthropic-claude-v1"))
  );
}
