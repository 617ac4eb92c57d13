import { estimateTokenCount } from "tokenx";
import { ATTACHMENT_MARK } from "../attachments.ts";
import { withBreaks } from "../long-stretches.ts";
import type { Prompt } from "../transcript.ts";
import type { Message, ToolSpec } from "../values.ts";

/** Role markers and separators that a chat template puts round each message or tool. */
const FRAMING_TOKENS = 8;
/** A file in base64 is billed by what it shows. Counted as text, one screenshot would use up a budget. */
const SHORTEST_FILE_CHARS = 2000;
const ENCODED_FILE = new RegExp(`(?<![A-Za-z0-9+/])[A-Za-z0-9+/]{${SHORTEST_FILE_CHARS}}[A-Za-z0-9+/]*`);
const FILE_TOKENS = 2000;

/** A transcript is sent again at every step, so each of its parts is counted only once. */
const counted = new WeakMap<Message | ToolSpec, number>();

function textOf(part: Message | ToolSpec): string {
  if (!("role" in part)) return `${part.name} ${part.description} ${JSON.stringify(part.parameters)}`;
  return part.role === "assistant" && part.calls.length > 0
    ? part.text + JSON.stringify(part.calls)
    : part.text;
}

/** A best guess at the tokens of one message. It is a heuristic, not any provider's tokenizer. */
export function estimateTextTokens(text: string): number {
  const parts = text.split(ENCODED_FILE);
  const files = parts.length - 1 + (text.match(ATTACHMENT_MARK)?.length ?? 0);
  return estimateTokenCount(withBreaks(parts.join(" "))) + files * FILE_TOKENS + FRAMING_TOKENS;
}

export function estimatePartTokens(part: Message | ToolSpec): number {
  const tokens = counted.get(part) ?? estimateTextTokens(textOf(part));
  counted.set(part, tokens);
  return tokens;
}

export function estimatePromptTokens({ system, messages, tools }: Prompt): number {
  return [...tools, ...messages].reduce(
    (tokens, part) => tokens + estimatePartTokens(part),
    estimateTextTokens(system),
  );
}
