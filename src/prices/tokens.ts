import { estimateTokenCount } from "tokenx";
import type { Prompt } from "../trace/transcript.ts";
import type { Message, ToolSpec } from "../trace/values.ts";

/** Role markers and separators that a chat template puts round each message or tool. */
const FRAMING_TOKENS = 8;

/** A transcript is sent again at every step, so each of its parts is counted only once. */
const counted = new WeakMap<Message | ToolSpec, number>();

function textOf(part: Message | ToolSpec): string {
  if (!("role" in part)) return `${part.name} ${part.description} ${JSON.stringify(part.parameters)}`;
  return part.role === "assistant" && part.calls.length > 0
    ? part.text + JSON.stringify(part.calls)
    : part.text;
}

export function estimatePartTokens(part: Message | ToolSpec): number {
  const tokens = counted.get(part) ?? estimateTokenCount(textOf(part)) + FRAMING_TOKENS;
  counted.set(part, tokens);
  return tokens;
}

/** A best guess at the input tokens of a call. It is a heuristic, not any provider's tokenizer. */
export function estimatePromptTokens({ system, messages, tools }: Prompt): number {
  return [...tools, ...messages].reduce(
    (tokens, part) => tokens + estimatePartTokens(part),
    estimateTokenCount(system) + FRAMING_TOKENS,
  );
}
