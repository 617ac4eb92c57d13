/** Reads the SDK's prompts, and adds the guards' words to them. */
import type { ToolResult } from "../../engine/supervisor/open-calls.ts";
import { isObject } from "../../run/json.ts";
import { resultText } from "../input.ts";
import type { Params, SdkMessage } from "./sdk-types.ts";
import { withoutMarkedThinking } from "./thinking.ts";

export function said(role: "user" | "assistant", text: string): SdkMessage {
  // Providers reject a message with no text.
  return { role, content: [{ type: "text", text: text || "(nothing)" }] };
}

export function textOf({ content }: SdkMessage): string {
  if (typeof content === "string") return content;
  return content.flatMap((part) => (part.type === "text" ? [part.text] : [])).join("\n");
}

/** For a token estimate. A file's bytes say little of its tokens, so they are left out. */
export function wholeText({ prompt, tools }: Params): string {
  return JSON.stringify([prompt, tools], (_, value: unknown) =>
    isObject(value) && value.type === "file" ? undefined : value,
  );
}

export function resultsIn(prompt: SdkMessage[]): (id: string) => ToolResult | undefined {
  const parts = prompt.flatMap((message) => (message.role === "tool" ? message.content : []));
  const outputs = new Map(
    parts.filter((part) => part.type === "tool-result").map(({ toolCallId, output }) => [toolCallId, output]),
  );
  return (id) => {
    const output = outputs.get(id);
    if (!output) return undefined;
    if (output.type === "execution-denied")
      return { status: "error", text: output.reason ?? "Not approved." };
    return { status: output.type.startsWith("error") ? "error" : "ok", text: resultText(output.value) };
  };
}

/** Whether the history was pruned. A window that slides keeps its length, and loses its oldest results. */
export function hasLostMessages(before: SdkMessage[], after: SdkMessage[]): boolean {
  const kept = new Set(resultIdsOf(after));
  return after.length < before.length || resultIdsOf(before).some((id) => !kept.has(id));
}

function resultIdsOf(prompt: SdkMessage[]): string[] {
  const parts = prompt.flatMap((message) => (message.role === "tool" ? message.content : []));
  return parts.flatMap((part) => (part.type === "tool-result" ? [part.toolCallId] : []));
}

/**
 * Messages that the guards added, such as warnings. The SDK's history lacks them, so they are put back into every
 * later prompt of the turn.
 */
export class Asides {
  /** Keyed by the number of SDK messages that precede them. */
  readonly #messages = new Map<number, SdkMessage[]>();

  get isEmpty(): boolean {
    return this.#messages.size === 0;
  }

  add(prompt: SdkMessage[], ...messages: SdkMessage[]): void {
    this.#messages.set(prompt.length, [...(this.#messages.get(prompt.length) ?? []), ...messages]);
  }

  within(prompt: SdkMessage[]): SdkMessage[] {
    // Marked thinking before the first aside was signed over asides from an earlier turn or guard. Those are gone, so
    // the thinking is dropped.
    const first = Math.min(...this.#messages.keys());
    return prompt.flatMap((message, index) => {
      // Never insert after an assistant message: pruning may have shifted the indexes, and a reply's tool results
      // must follow it directly.
      if (message.role === "assistant") return index < first ? withoutMarkedThinking(message) : [message];
      return [message, ...(this.#messages.get(index + 1) ?? [])];
    });
  }
}
