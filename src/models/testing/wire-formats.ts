/**
 * Each provider's streaming format. A turn is `{ text, calls, usage, isCutShort }`, where a call's `args` is the
 * raw text of its arguments.
 */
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
    prompt_tokens_details: { cached_tokens: usage.cached ?? 0 },
    completion_tokens_details: { reasoning_tokens: usage.reasoning ?? 0 },
  };
  const finish = isCutShort ? "length" : calls.length > 0 ? "tool_calls" : "stop";
  return {
    body,
    end: [chunk({}, finish), ...(counts ? [{ id: "c", choices: [], usage: counts }] : []), "[DONE]"],
  };
}

/** By the end of the request's path. */
export const WIRE_FORMATS = { "/chat/completions": chatCompletions };
