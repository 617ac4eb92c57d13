/** Loopscope's prompt in the AI SDK's shapes. */
import { jsonSchema, tool, type ModelMessage, type ToolSet } from "ai";
import { isObject } from "../../trace/json.ts";
import type { Message, ToolSpec } from "../../trace/values.ts";

/** With no `execute` and no validator, the SDK leaves running and checking the calls to the loop. */
export function toSdkTools(tools: readonly ToolSpec[]): ToolSet {
  return Object.fromEntries(
    tools.map(({ name, description, parameters }) => [
      name,
      tool({ description, inputSchema: jsonSchema(parameters) }),
    ]),
  );
}

export function toSdkMessage(message: Message): ModelMessage {
  switch (message.role) {
    case "user":
      return { role: "user", content: message.text };
    case "assistant": {
      const calls = message.calls.map(({ id, tool: toolName, args }) => ({
        type: "tool-call" as const,
        toolCallId: id,
        toolName,
        // Providers reject a history that holds the malformed arguments which they themselves produced.
        input: isObject(args) ? args : {},
      }));
      // They also reject an empty message.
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
