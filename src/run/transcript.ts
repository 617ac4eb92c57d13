import type { EventOf, RunEvent } from "./events.ts";
import { Pairing } from "./pairing.ts";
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
  readonly #pairing = new Pairing();
  /** The place of the last reply among the messages. */
  #replyAt = 0;
  /** The calls of the last reply that still need a result, should the run stop before them. */
  #unseen: ToolCall[] = [];

  static of(events: readonly RunEvent[]): Transcript {
    const transcript = new Transcript();
    for (const event of events) transcript.add(event);
    return transcript;
  }

  add(event: RunEvent): void {
    const paired = this.#pairing.add(event);
    switch (event.type) {
      case "leg-started":
        this.#leg = { system: event.system, tools: event.tools };
        break;
      case "user-said":
        if (event.replacesHistory) this.messages.splice(1);
        this.messages.push({ role: "user", text: event.text });
        break;
      case "model-replied": {
        if (paired?.type !== "model") break;
        const { text, calls, native } = event;
        const { instruction } = paired.request;
        if (instruction) this.messages.push({ role: "user", text: instruction });
        this.#replyAt = this.messages.push({ role: "assistant", text, calls, native }) - 1;
        this.#unseen = paired.unseen;
        break;
      }
      case "tool-requested":
        if (paired?.type === "call" && paired.step && !paired.listed) this.#joinReply(event);
        break;
      case "tool-returned":
        if (paired?.type === "call" && paired.step)
          this.#answer(
            paired.listed ?? paired.request,
            event.text ?? "(not recorded)",
            event.status !== "ok",
          );
        break;
      case "tools-skipped":
      case "run-ended":
        for (const call of this.#unseen) this.#answer(call, SKIPPED, true);
        this.#unseen = [];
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

  /** Copies the message, because its `calls` array is shared with an event and events must not change. */
  #joinReply({ id, tool, args }: ToolCall): void {
    const reply = this.messages[this.#replyAt];
    if (reply?.role === "assistant")
      this.messages[this.#replyAt] = { ...reply, calls: [...reply.calls, { id, tool, args }] };
  }

  #answer({ id, tool }: ToolCall, text: string, failed: boolean): void {
    this.messages.push({ role: "tool", id, tool, text, failed });
  }
}
