/** Loopscope's prompt in the AI SDK's shapes. */
import { jsonSchema, tool, type AssistantContent, type ModelMessage, type ToolSet } from "ai";
import { holdsBoundThinking } from "../../../run/bound-thinking.ts";
import { digestOf } from "../../../run/digest.ts";
import { isObject, type JsonObject } from "../../../run/json.ts";
import type { Prompt } from "../../../run/transcript.ts";
import type { Message, NativeReply, ToolSpec } from "../../../run/values.ts";

/** With no `execute` and no validator, the SDK leaves running and checking the calls to the loop. */
export function toSdkTools(tools: readonly ToolSpec[]): ToolSet {
  return Object.fromEntries(
    tools.map(({ name, description, parameters }) => [
      name,
      tool({ description, inputSchema: jsonSchema(parameters) }),
    ]),
  );
}

/**
 * The history, and a digest of the whole prompt. Signed thinking is sent back only if everything before it is
 * unchanged, so a handoff or any other change drops it. See `run/bound-thinking.ts`.
 */
export function toSdkHistory({ system, tools, messages }: Prompt, model: string) {
  const declared = tools.map(({ name, description, parameters }) => [name, description, parameters]);
  let digest = digestOf(JSON.stringify([system, declared]));
  const sent = messages.map((message) => {
    const sdkMessage = toSdkMessage(message, model, digest);
    digest = digestOf(digest + JSON.stringify(sdkMessage));
    return sdkMessage;
  });
  return { messages: sent, digest };
}

/** A reply's own parts, where they hold more than its text and calls. */
export function toNativeReply(
  messages: ModelMessage[],
  model: string,
  digest: string,
): NativeReply | undefined {
  const content = messages.find((message) => message.role === "assistant")?.content;
  if (
    !Array.isArray(content) ||
    content.every((part) => part.type !== "reasoning" && !("providerOptions" in part && part.providerOptions))
  ) {
    return undefined;
  }
  const parts = content.map((part) =>
    part.type === "tool-call" ? { ...part, input: asArguments(part.input) } : part,
  );
  const native = { model, parts: parts as JsonObject[] };
  return isBound(native) ? { ...native, boundTo: digest } : native;
}

function isBound({ parts }: NativeReply): boolean {
  return parts.some((part) => holdsBoundThinking(part.providerOptions));
}

/** Providers reject a history that holds the malformed arguments which they themselves produced. */
function asArguments(args: unknown): JsonObject {
  return isObject(args) ? args : {};
}

function toSdkMessage(message: Message, model: string, digest: string): ModelMessage {
  switch (message.role) {
    case "user":
      return { role: "user", content: message.text };
    case "assistant": {
      // One model's signatures mean nothing to another. A reply that is all reasoning cannot be sent back.
      const { native } = message;
      const isValid = native?.model === model && (native.boundTo === digest || !isBound(native));
      if (isValid && (message.text || message.calls.length > 0)) {
        return { role: "assistant", content: native.parts as unknown as AssistantContent };
      }
      const calls = message.calls.map(({ id, tool: toolName, args }) => ({
        type: "tool-call" as const,
        toolCallId: id,
        toolName,
        input: asArguments(args),
      }));
      // Providers reject an empty message.
      const text = message.text || (calls.length > 0 ? "" : "(no reply)");
      return { role: "assistant", content: [...(text ? [{ type: "text" as const, text }] : []), ...calls] };
    }
    case "tool": {
      const output = { type: message.failed ? "error-text" : "text", value: message.text } as const;
      return {
        role: "tool",
        content: [{ type: "tool-result", toolCallId: message.id, toolName: message.tool, output }],
      };
    }
  }
}
