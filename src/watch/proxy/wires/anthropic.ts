/** Anthropic's Messages. */
import { nanoid } from "nanoid";
import { amountOf, idOf, objectOf, objectsOf, stringOf } from "../../../formats/import/fields.ts";
import type { Json, JsonObject } from "../../../run/json.ts";
import { parseExact, stringifyExact } from "../exact-json.ts";
import { frameOf } from "../sse.ts";
import { continuing, resultsOf } from "./thread-repairs.ts";
import { isByProgram, type Assembly, type EventKind, type Slot, type Wire } from "./wire.ts";

export const ANTHROPIC: Wire = {
  joinsReplies: true,

  demandsOf(request) {
    const { type, name } = objectOf(request.tool_choice);
    return {
      tools: objectsOf(request.tools).flatMap((tool) => stringOf(tool.name) ?? []),
      mustCall: stringOf(name) ?? type === "any",
      hasSchema: Boolean(objectOf(request.output_config).format ?? request.output_format),
      maxOutputTokens: amountOf(request.max_tokens),
      thinkingTokens: amountOf(objectOf(request.thinking).budget_tokens),
    };
  },

  slotsOf(request) {
    const messages = objectsOf(request.messages);
    const scripted = new Set(
      messages.flatMap(({ content }) => objectsOf(content).filter(isByProgram)).map(({ id }) => id),
    );
    return messages.flatMap((message): Slot[] => {
      if (message.role !== "user") return [];
      const results = objectsOf(message.content).filter(({ type }) => type === "tool_result");
      const isClosed = results.some((result) => scripted.has(result.tool_use_id));
      return (results.length > 0 ? results : [message]).map((holder) => ({
        id: idOf(holder.tool_use_id) ?? "",
        // Text may follow such a result in its message, and must not stand inside it.
        holder: objectsOf(holder.content).some(
          ({ type }) => type === "tool_reference" || type === "search_result",
        )
          ? message
          : holder,
        field: "content",
        partType: "text",
        isClosed,
      }));
    });
  },

  withRefusals(request, reply, refusals) {
    const results = resultsOf(refusals);
    // A thread holds the history and the reply, and each of its messages can be continued only once.
    if (request.thread)
      return {
        ...request,
        thread: continuing(reply.id ?? ""),
        messages: [{ role: "user", content: results }],
      };
    // The API rejects an empty text block, which a stream may hold.
    const content = objectsOf(reply.content).filter(({ text }) => text !== "");
    const more = [
      { role: "assistant", content },
      { role: "user", content: results },
    ];
    return { ...request, messages: [...objectsOf(request.messages), ...more] };
  },

  withCap: (request, tokens) => ({ ...request, max_tokens: tokens }),

  // A change of `tool_choice` throws away the cache of the whole history.
  waysToForbidTools: ["unchanged", "none"],

  withInstruction(request, instruction, choice) {
    const messages = objectsOf(request.messages);
    // No message of the user's may follow one of the system's, so those stay last.
    const closing = messages.splice(messages.findLastIndex(({ role }) => role !== "system") + 1);
    const last = messages.at(-1)?.role === "user" ? messages.pop()?.content : [];
    const said = typeof last === "string" ? [ANTHROPIC.textBlock(last)] : objectsOf(last);
    messages.push({ role: "user", content: [...said, ANTHROPIC.textBlock(instruction)] }, ...closing);
    if (choice === "unchanged") return { ...request, messages };
    // A tool cannot be forced while the model thinks on a budget.
    const mayForce = objectOf(request.thinking).type !== "enabled";
    const toolChoice: JsonObject =
      typeof choice === "string"
        ? { type: choice }
        : mayForce
          ? { type: "tool", ...choice }
          : { type: "auto" };
    return {
      ...request,
      messages,
      ...((objectsOf(request.tools).length > 0 || request.thread !== undefined) && {
        tool_choice: toolChoice,
      }),
    };
  },

  assemble: () => new AnthropicAssembly(),
  isReply: ({ content }) => Array.isArray(content),

  emptyReply: (model) => ({
    id: `msg_${nanoid()}`,
    type: "message",
    role: "assistant",
    model,
    stop_sequence: null,
    usage: { input_tokens: 0, output_tokens: 0 },
  }),

  blocksOf: ({ content }) => objectsOf(content),

  withBlocks(reply, content) {
    // A hand-written loop goes round for as long as the reason is "tool_use".
    const reason = content.some(isCall) ? "tool_use" : "end_turn";
    return { ...reply, content, stop_reason: ANTHROPIC.isCutShort(reply) ? "max_tokens" : reason };
  },

  textBlock: (text) => ({ type: "text", text }),

  kindOf(block) {
    if (isCall(block)) return "call";
    if (block.type === "thinking" || block.type === "redacted_thinking") return "bound";
    return block.type === "text" ? "text" : "other";
  },

  isCutShort: (reply) => reply.stop_reason === "max_tokens",
};

function isCall({ type }: JsonObject): boolean {
  return type === "tool_use";
}

class AnthropicAssembly implements Assembly {
  #message: JsonObject | undefined;
  /** By index, with the text of a call's arguments so far. */
  readonly #blocks = new Map<Json | undefined, { block: JsonObject; json: string; isShown: boolean }>();
  #openIndex: Json | undefined;
  #hasCall = false;

  add(event: JsonObject): EventKind {
    switch (event.type) {
      case "message_start":
        this.#message = { role: "assistant", ...objectOf(event.message) };
        return "text";
      case "content_block_start": {
        const block = objectOf(event.content_block);
        this.#hasCall ||= isCall(block);
        this.#blocks.set(event.index, { block, json: "", isShown: !this.#hasCall });
        this.#openIndex = event.index;
        break;
      }
      case "content_block_stop":
        this.#openIndex = undefined;
        break;
      case "content_block_delta":
        this.#addDelta(event);
        break;
      case "message_delta": {
        const { type: _type, delta, usage, ...rest } = event;
        const counted = Object.entries(objectOf(usage)).filter(([, count]) => count !== null);
        const total = { ...objectOf(this.#message?.usage), ...Object.fromEntries(counted) };
        this.#message = { ...this.#message, ...rest, ...objectOf(delta), usage: total };
        return "call";
      }
      case "message_stop":
        return "end";
      default:
    }
    return this.#blocks.get(event.index)?.isShown === false ? "call" : "text";
  }

  #addDelta({ index, delta }: JsonObject): void {
    const open = this.#blocks.get(index);
    if (!open) return;
    const { block } = open;
    const { type: _type, partial_json: json, citation, ...pieces } = objectOf(delta);
    open.json += stringOf(json) ?? "";
    if (citation) block.citations = [...objectsOf(block.citations), citation];
    for (const [key, piece] of Object.entries(pieces))
      if (typeof piece === "string") block[key] = (stringOf(block[key]) ?? "") + piece;
  }

  get text(): string {
    return stringOf(this.#blocks.get(this.#openIndex)?.block.text) ?? "";
  }

  cut(): string {
    this.#message = { ...this.#message, stop_reason: "end_turn" };
    return frameOf({ type: "content_block_stop", index: this.#openIndex ?? 0 });
  }

  get reply(): JsonObject | undefined {
    if (!this.#message?.stop_reason) return undefined;
    const content = [...this.#blocks.values()].map(({ block, json }) =>
      json ? { ...block, input: parseExact(json) ?? json } : block,
    );
    return { ...this.#message, content };
  }

  framesFor(reply: JsonObject): string {
    const shown = [...this.#blocks.values()].filter(({ isShown }) => isShown).length;
    const {
      stop_reason: reason = null,
      usage = {},
      container,
    } = { container: this.#message?.container, ...reply } as JsonObject;
    const message = { ...reply, content: [], stop_reason: null };
    const events: JsonObject[] = [
      ...(this.#message ? [] : [{ type: "message_start", message }]),
      ...objectsOf(reply.content).flatMap((block, index) => (index < shown ? [] : eventsOf(block, index))),
      {
        type: "message_delta",
        delta: { stop_reason: reason, stop_sequence: null, ...(container && { container }) },
        usage,
      },
      { type: "message_stop" },
    ];
    return events.map(frameOf).join("");
  }

  keepAlive(): string {
    return frameOf({ type: "ping" });
  }
}

function eventsOf(block: JsonObject, index: number): JsonObject[] {
  const [empty, deltas] = inPieces(block);
  return [
    { type: "content_block_start", index, content_block: { ...block, ...empty } },
    ...deltas.map((delta) => ({ type: "content_block_delta", index, delta })),
    { type: "content_block_stop", index },
  ];
}

/** Clients take a block's content from its deltas alone. Gives the fields that start empty, and the deltas. */
function inPieces({
  type,
  text = "",
  thinking = "",
  signature = "",
  input,
}: JsonObject): [JsonObject, JsonObject[]] {
  if (input !== undefined)
    return [{ input: {} }, [{ type: "input_json_delta", partial_json: stringifyExact(input) }]];
  if (type === "text") return [{ text: "" }, [{ type: "text_delta", text }]];
  if (type !== "thinking") return [{}, []];
  return [
    { thinking: "", signature: "" },
    [
      { type: "thinking_delta", thinking },
      { type: "signature_delta", signature },
    ],
  ];
}
