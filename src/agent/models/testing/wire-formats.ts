/**
 * Each provider's streaming format. A turn is `{ text, calls, usage, isCutShort, thinking }`, where a call's `args` is the
 * raw text of its arguments.
 */
import { parseJson } from "../../../run/json.ts";

const halves = (text) => [text.slice(0, text.length >> 1), text.slice(text.length >> 1)].filter(Boolean);

function chatCompletions({ text, calls, usage, isCutShort }) {
  const chunk = (delta, finish = null) => ({
    id: "c",
    model: "m",
    choices: [{ index: 0, delta, finish_reason: finish }],
  });
  const body = [
    chunk({ role: "assistant" }),
    ...halves(text).map((content) => chunk({ content })),
    ...calls.flatMap(({ id, tool, args }, index) => [
      chunk({ tool_calls: [{ index, id, type: "function", function: { name: tool, arguments: "" } }] }),
      ...halves(args).map((part) => chunk({ tool_calls: [{ index, function: { arguments: part } }] })),
    ]),
  ];
  const counts = usage && {
    prompt_tokens: usage.input,
    completion_tokens: usage.output,
    total_tokens: usage.input + usage.output,
    prompt_tokens_details: { cached_tokens: usage.cached ?? 0 },
    completion_tokens_details: { reasoning_tokens: usage.reasoning ?? 0 },
  };
  const finish = isCutShort ? "length" : calls.length > 0 ? "tool_calls" : "stop";
  return {
    body,
    end: [chunk({}, finish), ...(counts ? [{ id: "c", choices: [], usage: counts }] : []), "[DONE]"],
  };
}

function responses({ text, calls, usage, isCutShort, thinking }) {
  const item = (index, value, deltas) => [
    { type: "response.output_item.added", output_index: index, item: value },
    ...deltas.map((delta) => ({ ...delta, item_id: value.id, output_index: index })),
    { type: "response.output_item.done", output_index: index, item: { ...value, status: "completed" } },
  ];
  const body = [
    { type: "response.created", response: { id: "r", created_at: 1, model: "m" } },
    ...(thinking
      ? item(0, { type: "reasoning", id: "rs_1", encrypted_content: thinking.signature }, [])
      : []),
    ...(text
      ? item(
          1,
          { type: "message", id: "msg_1" },
          halves(text).map((delta) => ({ type: "response.output_text.delta", delta })),
        )
      : []),
    ...calls.flatMap(({ id, tool, args }, n) =>
      item(2 + n, { type: "function_call", id: `fc_${id}`, call_id: id, name: tool, arguments: args }, []),
    ),
  ];
  const response = {
    incomplete_details: isCutShort ? { reason: "max_output_tokens" } : null,
    usage: usage && {
      input_tokens: usage.input,
      output_tokens: usage.output,
      input_tokens_details: { cached_tokens: usage.cached ?? 0 },
      output_tokens_details: { reasoning_tokens: usage.reasoning ?? 0 },
    },
  };
  return { body, end: [{ type: isCutShort ? "response.incomplete" : "response.completed", response }] };
}

function anthropicMessages({ text, calls, usage, isCutShort, thinking }) {
  const blocks = [
    ...(thinking
      ? [
          [
            { type: "thinking", thinking: "" },
            [
              { type: "thinking_delta", thinking: thinking.text },
              { type: "signature_delta", signature: thinking.signature },
            ],
          ],
        ]
      : []),
    ...(text
      ? [[{ type: "text", text: "" }, halves(text).map((part) => ({ type: "text_delta", text: part }))]]
      : []),
    ...calls.map(({ id, tool, args }) => [
      { type: "tool_use", id, name: tool, input: {} },
      halves(args).map((part) => ({ type: "input_json_delta", partial_json: part })),
    ]),
  ];
  // This format cannot leave usage out, so a proxy that does not count sends zeros.
  const { input, output, cached = 0, writtenForHour = 0 } = usage ?? { input: 0, output: 0 };
  const body = [
    {
      type: "message_start",
      message: {
        id: "m",
        model: "m",
        usage: {
          input_tokens: input - cached - writtenForHour,
          cache_read_input_tokens: cached,
          cache_creation_input_tokens: writtenForHour,
          cache_creation: { ephemeral_5m_input_tokens: 0, ephemeral_1h_input_tokens: writtenForHour },
        },
      },
    },
    ...blocks.flatMap(([block, deltas], index) => [
      { type: "content_block_start", index, content_block: block },
      ...deltas.map((delta) => ({ type: "content_block_delta", index, delta })),
      { type: "content_block_stop", index },
    ]),
  ];
  const reason = isCutShort ? "max_tokens" : calls.length > 0 ? "tool_use" : "end_turn";
  return {
    body,
    end: [
      { type: "message_delta", delta: { stop_reason: reason }, usage: { output_tokens: output } },
      { type: "message_stop" },
    ],
  };
}

function generateContent({ text, calls, usage, isCutShort, thinking }) {
  const chunk = (parts, more = {}) => ({ candidates: [{ content: { role: "model", parts }, ...more }] });
  const body = [
    ...halves(text).map((part) => chunk([{ text: part }])),
    // Arguments are an object here, so text that is not JSON can arrive only as a string.
    ...calls.map(({ tool, args }) =>
      chunk([
        {
          functionCall: { name: tool, args: parseJson(args) ?? args },
          thoughtSignature: thinking?.signature,
        },
      ]),
    ),
  ];
  const usageMetadata = usage && {
    promptTokenCount: usage.input,
    cachedContentTokenCount: usage.cached,
    candidatesTokenCount: usage.output - (usage.reasoning ?? 0),
    thoughtsTokenCount: usage.reasoning,
  };
  return {
    body,
    end: [{ ...chunk([], { finishReason: isCutShort ? "MAX_TOKENS" : "STOP" }), usageMetadata }],
  };
}

/** By a part of the request's path. */
export const WIRE_FORMATS = {
  "/chat/completions": chatCompletions,
  "/responses": responses,
  "/messages": anthropicMessages,
  ":streamGenerateContent": generateContent,
};
