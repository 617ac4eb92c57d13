/** OpenAI's Chat Completions. */
import { nanoid } from "nanoid";
import { amountOf, idOf, objectOf, objectsOf, stringOf } from "../../../formats/import/fields.ts";
import { isObject, type JsonObject } from "../../../run/json.ts";
import { COMMENT, frameOf } from "../sse.ts";
import type { Assembly, EventKind, Wire } from "./wire.ts";

export const CHAT: Wire = {
  joinsReplies: false,

  demandsOf(request) {
    const { tools, tool_choice: choice, response_format: format, n } = request;
    return {
      tools: objectsOf(tools).flatMap((tool) => nameOf(tool) ?? []),
      mustCall: nameOf(objectOf(choice)) ?? choice === "required",
      hasSchema: (objectOf(format).type ?? "text") !== "text",
      maxOutputTokens: amountOf(request.max_completion_tokens ?? request.max_tokens),
      ...(Number(n) > 1 && { obstacle: "asks for several choices" }),
    };
  },

  slotsOf: ({ messages }) =>
    objectsOf(messages)
      .filter(({ role }) => role === "tool" || role === "user")
      .map((holder) => ({ id: idOf(holder.tool_call_id) ?? "", holder, field: "content", partType: "text" })),

  withRefusals: (request, reply, refusals) =>
    withMessages(request, [
      messageOf(reply),
      ...refusals.map(({ block, text }) => ({ role: "tool", tool_call_id: block.id ?? "", content: text })),
    ]),

  withCap(request, tokens) {
    // OpenAI's newer models reject the old name, and many other servers know no other.
    const isOpenAi = /^(gpt-(?!oss)|o\d|chatgpt)/.test(stringOf(request.model) ?? "gpt-");
    const isNew = request.max_completion_tokens ?? (!request.max_tokens && isOpenAi);
    return { ...request, [isNew ? "max_completion_tokens" : "max_tokens"]: tokens };
  },

  // Ollama ignores `tool_choice`.
  waysToForbidTools: ["none", "no tools"],

  withInstruction(request, instruction, choice) {
    const told = withMessages(request, [{ role: "user", content: instruction }]);
    const { tools, tool_choice: _choice, parallel_tool_calls: _parallel, ...toolless } = told;
    if (choice === "no tools") return toolless;
    return {
      ...told,
      ...(objectsOf(tools).length > 0 && {
        tool_choice: typeof choice === "string" ? choice : { type: "function", function: choice },
      }),
      ...(request.functions !== undefined && { function_call: "none" }),
    };
  },

  assemble: () => new ChatAssembly(),
  isReply: (body) => isObject(choiceOf(body).message),

  emptyReply: (model) => ({
    id: `chatcmpl-${nanoid()}`,
    object: "chat.completion",
    created: Math.floor(Date.now() / 1000),
    model,
    usage: { prompt_tokens: 0, completion_tokens: 0, total_tokens: 0 },
  }),

  blocksOf(reply) {
    const { content, tool_calls: calls } = messageOf(reply);
    return [...(content ? [{ type: "text", text: content }] : []), ...objectsOf(calls)];
  },

  withBlocks(reply, blocks) {
    const { tool_calls: _calls, ...rest } = messageOf(reply);
    const calls = blocks.filter(({ type }) => type !== "text");
    const content = blocks.flatMap(({ text }) => stringOf(text) ?? []).join("\n\n") || null;
    const message = { ...rest, role: "assistant", content, ...(calls.length > 0 && { tool_calls: calls }) };
    const reason = CHAT.isCutShort(reply) ? "length" : calls.length > 0 ? "tool_calls" : "stop";
    return { ...reply, choices: [{ ...choiceOf(reply), index: 0, message, finish_reason: reason }] };
  },

  textBlock: (text) => ({ type: "text", text }),
  kindOf: ({ type }) => (type === "text" ? "text" : "call"),
  isCutShort: (reply) => choiceOf(reply).finish_reason === "length",
};

/** A stream reports its usage only where the request asks for it, and most clients do not. */
export function lacksUsage({ stream, stream_options: options }: JsonObject): boolean {
  return stream === true && objectOf(options).include_usage !== true;
}

export function askingForUsage(request: JsonObject): JsonObject {
  return { ...request, stream_options: { ...objectOf(request.stream_options), include_usage: true } };
}

class ChatAssembly implements Assembly {
  #head: JsonObject = {};
  readonly #message: JsonObject = { role: "assistant", content: null };
  readonly #calls: JsonObject[] = [];
  readonly #callsByIndex = new Map<unknown, JsonObject>();
  #finishReason: string | undefined;
  #usage: JsonObject | undefined;
  #shownChars = 0;
  #hasShownRole = false;

  add({ choices, usage, ...head }: JsonObject): EventKind {
    if (isObject(usage)) this.#usage = usage;
    const [choice] = objectsOf(choices);
    if (!choice) return isObject(usage) ? "usage" : "text";
    this.#head = head;
    const { role, tool_calls: calls, ...delta } = objectOf(choice.delta);
    merge(this.#message, delta);
    for (const call of objectsOf(calls)) this.#addCall(call);
    this.#finishReason ||= stringOf(choice.finish_reason);
    if (this.#calls.length > 0 || this.#finishReason) return "call";
    this.#shownChars = stringOf(this.#message.content)?.length ?? 0;
    this.#hasShownRole ||= Boolean(role);
    return "text";
  }

  /** Some servers give every call the same index, or none, so a new id starts a new call too. */
  #addCall({ index, id, type, ...delta }: JsonObject): void {
    let call = this.#callsByIndex.get(index);
    if (!call || (id && call.id && id !== call.id)) {
      call = { type: type ?? "function" };
      this.#calls.push(call);
      this.#callsByIndex.set(index, call);
    }
    if (id) call.id = id;
    merge(call, delta);
  }

  /** Some servers give no reason. */
  finish(): void {
    this.#finishReason ??= "stop";
  }

  get text(): string {
    return stringOf(this.#message.content) ?? "";
  }

  cut(): string {
    this.finish();
    return "";
  }

  get reply(): JsonObject | undefined {
    if (!this.#finishReason) return undefined;
    const message = { ...this.#message, ...(this.#calls.length > 0 && { tool_calls: this.#calls }) };
    const choices = [{ index: 0, message, finish_reason: this.#finishReason }];
    return { ...this.#head, object: "chat.completion", choices, ...(this.#usage && { usage: this.#usage }) };
  }

  framesFor(reply: JsonObject): string {
    const { choices: _choices, usage, ...head } = { ...reply, object: "chat.completion.chunk" } as JsonObject;
    const { content, tool_calls: calls } = messageOf(reply);
    const chunk = (delta: JsonObject, reason: string | null = null) =>
      frameOf({ ...head, choices: [{ index: 0, delta, finish_reason: reason }] });
    // Python's SDK joins the strings of all deltas, so the role is sent only once.
    const role = !this.#hasShownRole && { role: "assistant" };
    return [
      chunk({ ...role, content: stringOf(content)?.slice(this.#shownChars) ?? "" }),
      ...objectsOf(calls).map((call, index) => chunk({ tool_calls: [{ index, ...call }] })),
      chunk({}, stringOf(choiceOf(reply).finish_reason)),
      usage ? frameOf({ ...head, choices: [], usage }) : "",
      "data: [DONE]\n\n",
    ].join("");
  }

  keepAlive(): string {
    return COMMENT;
  }
}

/** Text comes in pieces. A name comes whole, and some servers send it with every piece. */
function merge(whole: JsonObject, delta: JsonObject): void {
  for (const [key, value] of Object.entries(delta)) {
    if (value === null || value === "" || key === "__proto__") continue;
    const known = Object.hasOwn(whole, key) ? whole[key] : undefined;
    if (typeof known === "string" && typeof value === "string" && key !== "name") whole[key] = known + value;
    else if (Array.isArray(known) && Array.isArray(value)) known.push(...value);
    else if (isObject(known) && isObject(value)) merge(known, value);
    else whole[key] = value;
  }
}

function choiceOf(reply: JsonObject): JsonObject {
  return objectsOf(reply.choices)[0] ?? {};
}

function messageOf(reply: JsonObject): JsonObject {
  return objectOf(choiceOf(reply).message);
}

function nameOf(tool: JsonObject): string | undefined {
  return stringOf(objectOf(tool.function ?? tool.custom).name);
}

function withMessages(request: JsonObject, more: JsonObject[]): JsonObject {
  return { ...request, messages: [...objectsOf(request.messages), ...more] };
}
