/**
 * The provider's side of each wire format, for `upstream.js`. It shares no code with the proxy, so it can check it.
 * `read` gives a request's history as `{ role, text, id?, calls? }`, and throws what the provider would reject.
 */
import { createHash } from "node:crypto";

const textOf = (content) =>
  Array.isArray(content) ? content.map((part) => part.text ?? "").join("\n\n") : (content ?? "");
const split = (text, count = 2) =>
  Array.from({ length: count }, (_, n) =>
    text.slice((n * text.length) / count, ((n + 1) * text.length) / count),
  ).filter(Boolean);

export const chat = {
  read: ({ messages }) =>
    messages.map(({ role, content, tool_call_id: id, tool_calls: calls }) => ({
      role,
      text: textOf(content),
      id,
      calls: calls?.map((call) => ({ id: call.id, tool: call.function.name })),
    })),
  choice: ({ tool_choice: choice }) => choice?.function?.name ?? choice,
  hasSchema: (body) => body.response_format !== undefined,

  reply: ({ id, text, calls, usage }, { model }) => ({
    id: `chatcmpl-${id}`,
    object: "chat.completion",
    created: 1,
    model,
    choices: [
      {
        index: 0,
        finish_reason: calls.length > 0 ? "tool_calls" : "stop",
        message: {
          role: "assistant",
          content: text || null,
          ...(calls.length > 0 && {
            tool_calls: calls.map((call) => ({
              id: call.id,
              type: "function",
              function: { name: call.tool, arguments: call.args },
            })),
          }),
        },
      },
    ],
    usage: {
      prompt_tokens: usage.input,
      completion_tokens: usage.output,
      total_tokens: usage.input + usage.output,
    },
  }),

  events({ choices: [{ message, finish_reason: reason }], usage, ...rest }, body, count) {
    const head = { ...rest, object: "chat.completion.chunk" };
    const chunk = (delta, finish = null) => ({
      ...head,
      choices: [{ index: 0, delta, finish_reason: finish }],
    });
    return [
      chunk({ role: "assistant" }),
      ...split(message.content ?? "", count).map((content) => chunk({ content })),
      ...(message.tool_calls ?? []).flatMap((call, index) => [
        chunk({ tool_calls: [{ index, ...call, function: { ...call.function, arguments: "" } }] }),
        ...split(call.function.arguments).map((part) =>
          chunk({ tool_calls: [{ index, function: { arguments: part } }] }),
        ),
      ]),
      chunk({}, reason),
      ...(body.stream_options?.include_usage ? [{ ...head, choices: [], usage }] : []),
      "[DONE]",
    ];
  },
};

export const responses = {
  itemsOf({ input, previous_response_id: previous, store: isStored }, store) {
    if (previous && !store.has(previous))
      throw new Error(`Previous response with id '${previous}' not found.`);
    const given = typeof input === "string" ? [{ role: "user", content: input }] : input;
    const items = given.map((item) => {
      if (item.id && isStored !== false && !store.has(item.id))
        throw new Error(`Item with id '${item.id}' not found.`);
      return item.type === "item_reference" ? store.get(item.id) : item;
    });
    // The AI SDK sends a call back without its item's id.
    const isFrom = (id, next) => (next?.id ?? next?.call_id)?.includes(id.slice("rs_".length));
    for (const [place, { type, id }] of items.entries())
      if (type === "reasoning" && !isFrom(id, items[place + 1]))
        throw new Error(`Item '${id}' of type 'reasoning' was provided without its required following item.`);
    return [...(store.get(previous) ?? []), ...items];
  },
  read: (body, store) =>
    responses.itemsOf(body, store).flatMap(({ type, role, content, call_id: id, name, output }) => {
      if (type === "function_call" || type === "custom_tool_call")
        return { role: "assistant", text: "", calls: [{ id, tool: name }] };
      if (type === "function_call_output" || type === "custom_tool_call_output")
        return { role: "tool", id, text: textOf(output) };
      return role ? { role, text: textOf(content) } : [];
    }),
  choice: ({ tool_choice: choice }) => choice?.name ?? choice,
  hasSchema: (body) => body.text?.format?.type === "json_schema",

  reply({ id, text, calls, usage, thinks }, body, store) {
    const content = [{ type: "output_text", text, annotations: [] }];
    const output = [
      ...(thinks ? [{ type: "reasoning", id: `rs_${id}`, summary: [] }] : []),
      ...(text
        ? [{ type: "message", id: `msg_${id}`, role: "assistant", status: "completed", content }]
        : []),
      ...calls.map((call, n) => ({
        type: "function_call",
        id: `fc_${id}_${n}`,
        call_id: call.id,
        name: call.tool,
        ...(call.isScript ? { type: "custom_tool_call", input: call.args } : { arguments: call.args }),
        namespace: call.namespace,
        status: "completed",
      })),
    ];
    store.set(`resp_${id}`, [...responses.itemsOf(body, store), ...output]);
    for (const item of output) store.set(item.id, item);
    return {
      id: `resp_${id}`,
      object: "response",
      created_at: 1,
      status: "completed",
      model: body.model,
      output,
      tools: [],
      tool_choice: "auto",
      parallel_tool_calls: true,
      usage: {
        input_tokens: usage.input,
        output_tokens: usage.output,
        total_tokens: usage.input + usage.output,
        input_tokens_details: { cached_tokens: 0 },
        output_tokens_details: { reasoning_tokens: 0 },
      },
    };
  },

  events(response, _body, count) {
    const ofItem = (item) => {
      const [part] = item.content ?? [];
      const inside = part
        ? [
            { type: "response.content_part.added", part: { ...part, text: "" } },
            ...split(part.text, count).map((delta) => ({ type: "response.output_text.delta", delta })),
            { type: "response.output_text.done", text: part.text },
            { type: "response.content_part.done", part },
          ].map((event) => ({ ...event, content_index: 0 }))
        : split(item.arguments ?? "").map((delta) => ({
            type: "response.function_call_arguments.delta",
            delta,
          }));
      const empty = part ? { content: [] } : item.call_id && { arguments: "" };
      return [
        { type: "response.output_item.added", item: { ...item, ...empty } },
        ...inside.map((event) => ({ ...event, item_id: item.id })),
        { type: "response.output_item.done", item },
      ];
    };
    return [
      { type: "response.created", response: { ...response, status: "in_progress", output: [], usage: null } },
      ...response.output.flatMap((item, index) =>
        ofItem(item).map((event) => ({ ...event, output_index: index })),
      ),
      { type: "response.completed", response },
    ].map((event, number) => ({ ...event, sequence_number: number }));
  },
};

/** Thinking is bound to the messages before it, as on newer Claude models. */
function signatureOf(messages) {
  const words = messages.map(({ content }) =>
    typeof content === "string"
      ? [content]
      : content.map((block) => block.text ?? block.id ?? textOf(block.content)),
  );
  return createHash("sha256").update(JSON.stringify(words)).digest("base64");
}

export const anthropic = {
  read({ messages, thinking, tool_choice: choice }) {
    if (thinking?.type === "enabled" && ["tool", "any"].includes(choice?.type))
      throw new Error("Thinking may not be enabled when tool_choice forces tool use.");
    return messages.flatMap(({ role, content }, place) =>
      (typeof content === "string" ? [{ type: "text", text: content }] : content).flatMap((block) => {
        if (block.type === "thinking" && block.signature !== signatureOf(messages.slice(0, place)))
          throw new Error("Invalid `signature` in `thinking` block.");
        if (block.type === "tool_use") return { role, text: "", calls: [{ id: block.id, tool: block.name }] };
        if (block.type === "tool_result")
          return { role: "tool", id: block.tool_use_id, text: textOf(block.content) };
        return block.type === "text" ? { role, text: block.text } : [];
      }),
    );
  },
  choice: ({ tool_choice: choice }) => choice?.name ?? (choice?.type === "any" ? "required" : choice?.type),
  hasSchema: (body) => (body.output_config?.format ?? body.output_format) !== undefined,

  reply: ({ id, text, calls, usage, thinks }, { model, messages }) => ({
    id: `msg_${id}`,
    type: "message",
    role: "assistant",
    model,
    content: [
      ...(thinks ? [{ type: "thinking", thinking: "Let me see.", signature: signatureOf(messages) }] : []),
      ...(text ? [{ type: "text", text }] : []),
      ...calls.map((call) => ({
        type: "tool_use",
        id: call.id,
        name: call.tool,
        input: JSON.parse(call.args),
      })),
    ],
    stop_reason: calls.length > 0 ? "tool_use" : "end_turn",
    stop_sequence: null,
    usage: { input_tokens: usage.input, output_tokens: usage.output },
  }),

  events(message, _body, count) {
    const pieces = ({ type, text, thinking, signature, input }) =>
      ({
        text: () => [{ text: "" }, split(text, count).map((part) => ({ type: "text_delta", text: part }))],
        thinking: () => [
          { thinking: "", signature: "" },
          [
            { type: "thinking_delta", thinking },
            { type: "signature_delta", signature },
          ],
        ],
        tool_use: () => [
          { input: {} },
          split(JSON.stringify(input)).map((part) => ({ type: "input_json_delta", partial_json: part })),
        ],
      })[type]();
    const { content, stop_reason: reason, usage } = message;
    return [
      {
        type: "message_start",
        message: { ...message, content: [], stop_reason: null, usage: { ...usage, output_tokens: 1 } },
      },
      { type: "ping" },
      ...content.flatMap((block, index) => {
        const [empty, deltas] = pieces(block);
        return [
          { type: "content_block_start", index, content_block: { ...block, ...empty } },
          ...deltas.map((delta) => ({ type: "content_block_delta", index, delta })),
          { type: "content_block_stop", index },
        ];
      }),
      {
        type: "message_delta",
        delta: { stop_reason: reason, stop_sequence: null },
        usage: { output_tokens: usage.output_tokens },
      },
      { type: "message_stop" },
    ];
  },
};
