import { describe, expect, it } from "vitest";
import { unreadIn } from "../unread.ts";
import { callsOf, movesOf, repliesOf, runsOf, span, under } from "./testing/spans.ts";

const llm = (attributes, { input, output } = {}) => ({
  "openinference.span.kind": "LLM",
  ...(input && { "input.value": JSON.stringify(input) }),
  ...(output && { "output.value": JSON.stringify(output) }),
  ...attributes,
});
const NAME_ONLY = { "llm.output_messages.0.message.tool_calls.0.tool_call.function.name": "berth" };
const asks = { role: "model", parts: [{ function_call: { name: "berth", args: {} } }] };
const answers = {
  role: "user",
  parts: [{ function_response: { name: "berth", response: { result: "B4" } } }],
};
const usage_metadata = { prompt_token_count: 100, candidates_token_count: 10 };

it.each([
  [
    "a provider's",
    {
      choices: [{ message: { tool_calls: [{ id: "c", function: { name: "berth", arguments: "{}" } }] } }],
      usage: { prompt_tokens: 100, completion_tokens: 10 },
    },
  ],
  ["Google ADK's", { content: asks, usage_metadata }],
  [
    "LangChain's",
    {
      generations: [
        [
          {
            message: {
              kwargs: {
                type: "ai",
                tool_calls: [{ id: "c", name: "berth", args: {} }],
                usage_metadata: { input_tokens: 100, output_tokens: 10 },
              },
            },
          },
        ],
      ],
    },
  ],
])("takes empty arguments and tokens from %s response", (_, output) => {
  expect(movesOf([span("m", [0, 1], llm(NAME_ONLY, { output }))])).toMatchObject([
    { reply: { usage: { inputTokens: 100, outputTokens: 10 } }, calls: [{ tool: "berth", args: {} }] },
  ]);
});

it("does not guess at arguments that no response shows", () => {
  expect(callsOf([span("m", [0, 1], llm(NAME_ONLY, { output: { text: "?" } }))])).toMatchObject([
    { args: null },
  ]);
});

it("reads the listed messages where the request holds one that it does not understand", () => {
  const input = {
    messages: [
      { role: "user", content: "Go" },
      { role: "oracle", content: "Hm" },
    ],
  };
  const listed = {
    "llm.input_messages.0.message.role": "user",
    "llm.input_messages.0.message.content": "Listed",
  };
  const [run] = runsOf([span("m", [0, 1], llm(listed, { input }))]);
  expect([run.moves[0].text, unreadIn(run)]).toEqual(["Listed", []]);
});

it("adds the cached tokens that only the other vocabulary has", () => {
  const counts = (inputTokens) => ({
    "llm.token_count.prompt": 100,
    "llm.token_count.completion": 10,
    "gen_ai.usage.input_tokens": inputTokens,
    "gen_ai.usage.cache_read.input_tokens": 40,
  });
  expect(
    repliesOf([span("a", [0, 1], llm(counts(100))), span("b", [2, 3], llm(counts(60)))]).map(
      ({ usage }) => usage,
    ),
  ).toEqual([
    { inputTokens: 100, outputTokens: 10, cacheReadTokens: 40 },
    { inputTokens: 100, outputTokens: 10 },
  ]);
});

it("reads the calls that Gemini's SDK ran by itself, and a model call in one of those tools", () => {
  const output = {
    candidates: [{ content: { role: "model", parts: [{ text: "Done." }] } }],
    usage_metadata,
    automatic_function_calling_history: [{ parts: [{ text: "Go" }] }, asks, answers, asks, answers],
  };
  const ran = { reply: { usage: null }, calls: [{ tool: "berth", result: { text: "B4" } }] };
  expect(
    movesOf([span("m", [0, 9], llm({}, { output })), span("inner", [1, 2], llm({}), under("m"))]),
  ).toMatchObject([ran, ran, { text: "Done.", reply: { usage: { inputTokens: 100 } } }, { lane: "m" }]);
});

describe("a span at the limit on attributes", () => {
  const filled = (attributes) => {
    const room = 128 - Object.keys(attributes).length;
    return { ...attributes, ...Object.fromEntries(Array.from({ length: room }, (_, n) => [`tag.${n}`, n])) };
  };
  const unreadOf = (records) => unreadIn(runsOf(records)[0]).map(({ kind }) => kind);

  it("is reported if it has lost its tokens", () => {
    const advice = [expect.stringContaining("OTEL_SPAN_ATTRIBUTE_COUNT_LIMIT")];
    const attributes = [{ key: "openinference.span.kind", value: { stringValue: "LLM" } }];
    const spans = [{ traceId: "t", spanId: "m", attributes, droppedAttributesCount: 7 }];
    expect(unreadOf([{ resourceSpans: [{ scopeSpans: [{ spans }] }] }])).toEqual(advice);
    expect(unreadOf([span("m", [0, 1], filled(llm({})))])).toEqual(advice);
    expect(unreadOf([span("m", [0, 1], filled(llm({ "llm.token_count.prompt": 9 })))])).toEqual([]);
    expect(unreadOf([span("m", [0, 1], llm({}))])).toEqual([]);
  });

  it("gives no call for a request that was cut off before its name", () => {
    const cut = llm({ "llm.output_messages.0.message.tool_calls.0.tool_call.id": "c" });
    expect(callsOf([span("m", [0, 1], filled(cut))])).toEqual([]);
  });

  it("shows no compaction where the start of its prompt was dropped", () => {
    const showing = (id) =>
      llm({
        "llm.input_messages.7.message.tool_calls.0.tool_call.id": id,
        "llm.input_messages.7.message.tool_calls.0.tool_call.function.name": "berth",
        "llm.input_messages.8.message.role": "tool",
        "llm.input_messages.8.message.tool_call_id": id,
        "llm.input_messages.8.message.content": "B4",
      });
    const typesOf = (later) =>
      movesOf([span("a", [0, 1], showing("a")), span("b", [2, 3], later)]).map(({ type }) => type);
    expect(typesOf(showing("b"))).toContain("compaction");
    expect(typesOf(filled(showing("b")))).not.toContain("compaction");
  });
});
