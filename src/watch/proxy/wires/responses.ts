/** OpenAI's Responses. */
import { randomUUID } from "node:crypto";
import { amountOf, idOf, objectOf, objectsOf, stringOf } from "../../../formats/import/fields.ts";
import type { Json, JsonObject } from "../../../run/json.ts";
import { COMMENT, frameOf } from "../sse.ts";
import { isByProgram, type Assembly, type EventKind, type Refusal, type Slot, type Wire } from "./wire.ts";

/** The provider runs every other kind of call itself. */
const CLIENT_CALL = /^(function|custom_tool|computer|(local_)?shell|apply_patch)_call$/;
/** The calls whose output may be plain text. */
const TEXT_CALL = /^(function|custom_tool)_call$/;
const TEXT_OUTPUT = /^(function|custom_tool)_call_output$/;

const INVENTED = "_loopscope";

export const RESPONSES: Wire = {
  joinsReplies: true,

  demandsOf(request) {
    const { tools, tool_choice: choice, text, background } = request;
    return {
      // Codex offers its tools in an item of the input.
      tools: [tools, ...inputOf(request).map((item) => item.tools)]
        .flatMap(objectsOf)
        .flatMap((tool) => stringOf(tool.name) ?? []),
      mustCall: stringOf(objectOf(choice).name) ?? (objectOf(choice).mode ?? choice) === "required",
      hasSchema: (objectOf(objectOf(text).format).type ?? "text") !== "text",
      maxOutputTokens: amountOf(request.max_output_tokens),
      ...(background === true && { obstacle: "runs in the background" }),
    };
  },

  slotsOf(request) {
    const partType = "input_text";
    if (typeof request.input === "string") return [{ id: "", holder: request, field: "input", partType }];
    return objectsOf(request.input).flatMap((holder): Slot[] => {
      if (holder.role === "user") return [{ id: "", holder, field: "content", partType }];
      const isOutput = TEXT_OUTPUT.test(stringOf(holder.type) ?? "");
      return isOutput
        ? [
            {
              id: idOf(holder.call_id) ?? "",
              holder,
              field: "output",
              partType,
              isClosed: isByProgram(holder),
            },
          ]
        : [];
    });
  },

  withRefusals(request, _reply, refusals) {
    const outputs = refusals.map(outputFor);
    // A conversation already holds the input and the reply.
    if (request.conversation) return { ...request, input: outputs };
    // With its id, a call is accepted only after the reasoning that led to it, which may not have been stored.
    const calls = refusals.flatMap(({ block: { id: _id, ...call } }) => (takesText(call) ? call : []));
    return { ...request, input: [...inputOf(request), ...calls, ...outputs] };
  },

  withCap: (request, tokens) => ({ ...request, max_output_tokens: tokens }),
  waysToForbidTools: ["none"],

  withInstruction: (request, instruction, choice) => ({
    ...request,
    input: [...inputOf(request), { role: "user", content: instruction }],
    tool_choice: typeof choice === "string" ? choice : { type: "function", ...choice },
  }),

  assemble: () => new ResponsesAssembly(),
  isReply: ({ output, status }) => Array.isArray(output) && status !== "failed",

  emptyReply: (model) => ({
    id: inventId("resp"),
    object: "response",
    created_at: Math.floor(Date.now() / 1000),
    status: "completed",
    model,
    tools: [],
    tool_choice: "none",
    parallel_tool_calls: false,
    usage: {
      input_tokens: 0,
      output_tokens: 0,
      total_tokens: 0,
      input_tokens_details: { cached_tokens: 0 },
      output_tokens_details: { reasoning_tokens: 0 },
    },
  }),

  blocksOf: ({ output }) => objectsOf(output),
  withBlocks: (reply, output) => ({ ...reply, output }),

  textBlock: (text) => ({
    type: "message",
    id: inventId("msg"),
    role: "assistant",
    status: "completed",
    content: [{ type: "output_text", text, annotations: [] }],
  }),

  kindOf: (item) => (isCall(item) ? "call" : item.type === "message" ? "text" : "other"),
  isCutShort: ({ status }) => status === "incomplete",
};

export function inputOf({ input }: JsonObject): JsonObject[] {
  return typeof input === "string" ? [{ role: "user", content: input }] : objectsOf(input);
}

export function outputFor({ block, text }: Refusal): JsonObject {
  if (!takesText(block)) return { role: "user", content: text };
  return { type: `${stringOf(block.type)}_output`, call_id: block.call_id ?? "", output: text };
}

/** The upstream has never heard of this item or response. */
export function isInvented({ id }: JsonObject): boolean {
  return stringOf(id)?.includes(INVENTED) ?? false;
}

function inventId(kind: string): string {
  return `${kind}${INVENTED}${randomUUID().replaceAll("-", "")}`;
}

function isCall({ type }: JsonObject): boolean {
  return CLIENT_CALL.test(stringOf(type) ?? "");
}

function takesText({ type }: JsonObject): boolean {
  return TEXT_CALL.test(stringOf(type) ?? "");
}

class ResponsesAssembly implements Assembly {
  reply: JsonObject | undefined;
  #started: JsonObject | undefined;
  /** By index. */
  readonly #items = new Map<Json | undefined, { item: JsonObject; isShown: boolean }>();
  /** The last event of the text that is streaming in, and that text so far. */
  #open: { event: JsonObject; text: string } | undefined;
  #hasCall = false;
  #sequence = -1;

  add(event: JsonObject): EventKind {
    const { type, item, output_index: index } = event;
    const response = objectOf(event.response);
    if (type === "response.failed") return "end";
    if (type === "response.completed" || type === "response.incomplete") {
      // ChatGPT's backend leaves the output out of this event.
      const streamed = [...this.#items.values()].map((one) => one.item);
      const output = objectsOf(response.output);
      this.reply = {
        ...this.#started,
        status: "completed",
        ...response,
        output: output.length > 0 ? output : streamed,
      };
      return "end";
    }
    if (type === "response.created") this.#started = response;
    if (type === "response.output_text.delta")
      this.#open = { event, text: this.text + (stringOf(event.delta) ?? "") };
    if (item || type === "response.output_text.done") this.#open = undefined;
    if (item) {
      this.#hasCall ||= isCall(objectOf(item));
      this.#items.set(index, {
        item: objectOf(item),
        isShown: this.#items.get(index)?.isShown ?? !this.#hasCall,
      });
    }
    if (this.#items.get(index)?.isShown === false) return "call";
    this.#sequence = amountOf(event.sequence_number) ?? this.#sequence + 1;
    return "text";
  }

  get text(): string {
    return this.#open?.text ?? "";
  }

  cut(): string {
    const index = amountOf(this.#open?.event.output_index) ?? 0;
    const content = [{ type: "output_text", text: this.text, annotations: [] }];
    const item = { ...this.#items.get(index)?.item, status: "completed", content };
    this.#items.set(index, { item, isShown: true });
    this.reply = {
      ...this.#started,
      status: "completed",
      output: [...this.#items.values()].map((one) => one.item),
    };
    return this.#framesOf(eventsOf(item, index).filter(({ type }) => stringOf(type)?.endsWith(".done")));
  }

  framesFor(response: JsonObject): string {
    const shown = [...this.#items.values()].filter(({ isShown }) => isShown).length;
    const started = { ...response, status: "in_progress", output: [], usage: null };
    const events: JsonObject[] = [
      ...(this.#started ? [] : [{ type: "response.created", response: started }]),
      ...objectsOf(response.output).flatMap((item, index) => (index < shown ? [] : eventsOf(item, index))),
      { type: RESPONSES.isCutShort(response) ? "response.incomplete" : "response.completed", response },
    ];
    return this.#framesOf(events);
  }

  #framesOf(events: JsonObject[]): string {
    return events.map((event) => frameOf({ ...event, sequence_number: (this.#sequence += 1) })).join("");
  }

  /** Codex's idle timer counts events, and not comments. */
  keepAlive(): string {
    const response = this.#started;
    return response
      ? frameOf({ type: "response.in_progress", response, sequence_number: this.#sequence })
      : COMMENT;
  }
}

function eventsOf(item: JsonObject, index: number): JsonObject[] {
  const [empty, middle] = inPieces(item);
  const events: JsonObject[] = [
    { type: "response.output_item.added", item: { ...item, ...empty } },
    ...middle.map((event) => ({ ...event, item_id: item.id ?? "" })),
    { type: "response.output_item.done", item },
  ];
  return events.map((event) => ({ ...event, output_index: index }));
}

/** Gives the fields of an item that start empty, and the events that fill them. */
function inPieces({
  type,
  content,
  name = "",
  arguments: args = "",
}: JsonObject): [JsonObject, JsonObject[]] {
  if (type === "message")
    return [{ status: "in_progress", content: [] }, objectsOf(content).flatMap(eventsOfPart)];
  if (type !== "function_call") return [{}, []];
  return [
    { status: "in_progress", arguments: "" },
    [
      { type: "response.function_call_arguments.delta", delta: args },
      { type: "response.function_call_arguments.done", name, arguments: args },
    ],
  ];
}

function eventsOfPart(part: JsonObject, index: number): JsonObject[] {
  const { text } = part;
  const filling: JsonObject[] = text
    ? [
        { type: "response.output_text.delta", delta: text, logprobs: [] },
        { type: "response.output_text.done", text, logprobs: [] },
      ]
    : [];
  const events: JsonObject[] = [
    { type: "response.content_part.added", part: text ? { ...part, text: "" } : part },
    ...filling,
    { type: "response.content_part.done", part },
  ];
  return events.map((event) => ({ ...event, content_index: index }));
}
