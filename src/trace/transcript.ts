import type { EventOf, RunEvent } from "./events.ts";
import type { Message, ToolCall, ToolSpec } from "./values.ts";

/** Everything that a model is shown in one call. */
export interface Prompt {
  system: string;
  messages: readonly Message[];
  tools: readonly ToolSpec[];
  toolChoice: "auto" | "none";
}

/** The part of a request that decides what is sent. */
export type Asking = Pick<EventOf<"model-requested">, "purpose" | "instruction" | "shortened">;

const SKIPPED = "Not run: the run stopped before this call.";

/**
 * The conversation, as a fold over events. The loop sends what this gives, and the inspector rebuilds it
 * from the same events, so the two cannot differ.
 */
export class Transcript {
  readonly messages: Message[] = [];
  #leg: Pick<Prompt, "system" | "tools"> = { system: "", tools: [] };
  #instruction: string | undefined;
  /** Calls of the last reply that have no result yet, last first. Results come in the order asked. */
  #unanswered: ToolCall[] = [];

  static of(events: readonly RunEvent[]): Transcript {
    const transcript = new Transcript();
    for (const event of events) transcript.add(event);
    return transcript;
  }

  add(event: RunEvent): void {
    switch (event.type) {
      case "leg-started":
        this.#leg = { system: event.system, tools: event.tools };
        break;
      case "user-said":
        if (event.replacesHistory) this.messages.splice(1);
        this.messages.push({ role: "user", text: event.text });
        break;
      case "model-requested":
        this.#instruction = event.instruction;
        break;
      case "model-replied":
        if (this.#instruction) this.messages.push({ role: "user", text: this.#instruction });
        this.messages.push({ role: "assistant", text: event.text, calls: event.calls, native: event.native });
        this.#unanswered = event.calls.toReversed();
        break;
      case "tool-returned":
        this.#answerNextCall(event.text ?? "(not recorded)", event.status !== "ok");
        break;
      case "tools-skipped":
      case "run-ended":
        while (this.#unanswered.length > 0) this.#answerNextCall(SKIPPED, true);
        break;
      default:
    }
  }

  promptFor({ purpose, instruction, shortened }: Asking): Prompt {
    const history = shortened ?? this.messages;
    return {
      system: this.#leg.system,
      messages: instruction ? [...history, { role: "user", text: instruction }] : [...history],
      // Providers answer badly when the history has tool calls and the request has no tools, so the tools
      // stay even where none may be used. A shortened transcript has no calls.
      tools: shortened ? [] : this.#leg.tools,
      toolChoice: purpose === "step" ? "auto" : "none",
    };
  }

  #answerNextCall(text: string, failed: boolean): void {
    const call = this.#unanswered.pop();
    if (call) this.messages.push({ role: "tool", id: call.id, tool: call.tool, text, failed });
  }
}
