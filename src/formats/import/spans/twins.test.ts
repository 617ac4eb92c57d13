import { describe, expect, it } from "vitest";
import { callsOf, chat, movesOf, repliesOf, request, span, tool, under, user } from "./testing/spans.ts";

const used = (input, output, more = {}) => ({
  "gen_ai.request.model": "m",
  "gen_ai.usage.input_tokens": input,
  "gen_ai.usage.output_tokens": output,
  ...more,
});
const says = (content) => [{ type: "text", content }];
const PROMPT = [user("Tides?")];
const framework = (reply, more = used(100, 10)) => span("framework", [0, 9], chat(PROMPT, reply, more));
const client = (reply, more = used(100, 10), times = [1, 8]) =>
  span("client", times, chat(reply && PROMPT, reply, more));

describe("one call that two instrumentations log side by side", () => {
  const asks = [request("c1", "tide")];
  const cached = used(100, 10, { "gen_ai.usage.cache_read.input_tokens": 40 });

  it.each([
    ["its call ids", [framework(asks, {}), client(asks)]],
    ["its words", [framework(says("At two."), { "gen_ai.request.model": "m" }), client(says("At two."))]],
    ["its tokens", [framework(asks), client()]],
    [
      "its tokens, where one leaves out the cache",
      [framework(asks, used(60, 10)), client(undefined, cached)],
    ],
    ["its tokens, where one missed the input", [framework(asks, used(0, 10)), client()]],
  ])("is known by %s", (_, spans) => {
    expect(repliesOf(spans)).toMatchObject([{ usage: { inputTokens: 100, outputTokens: 10 } }]);
  });

  it("counts once in a Langfuse export too", () => {
    const observations = ["ChatOpenAI", "OpenAI-generation"].map((name, n) => ({
      traceId: "t",
      id: name,
      type: "GENERATION",
      name,
      startTime: `2026-01-01T00:00:0${n}Z`,
      endTime: `2026-01-01T00:00:0${9 - n}Z`,
      output: "At two.",
    }));
    expect(repliesOf(observations)).toHaveLength(1);
  });

  it("asks for its tools once, in the lane that the framework gives it", () => {
    const moves = movesOf([
      span("pilot", [0, 20], tool("pilot")),
      { ...framework(asks), ...under("pilot") },
      client(asks),
    ]);
    expect(moves.filter(({ reply }) => reply)).toMatchObject([{ lane: "pilot", calls: [{ tool: "tide" }] }]);
  });

  it("is paired with one twin where alike calls run in parallel", () => {
    const again = (one) => ({ ...one, span_id: `${one.span_id}2` });
    const pair = [framework(says("Yes.")), client(says("Yes."))];
    expect(repliesOf([...pair, ...pair.map(again)])).toHaveLength(2);
  });
});

it.each([
  ["come one after the other", client(says("Yes."), used(100, 10), [9, 18])],
  ["have one name", { ...client(says("Yes.")), name: "framework" }],
  ["say different things", client(says("No."))],
  ["were given different prompts", client(says("Yes."), used(130, 10))],
  ["went to different models", client(says("Yes."), used(100, 10, { "gen_ai.request.model": "n" }))],
  ["show nothing to compare", client(undefined, { "gen_ai.request.model": "m" })],
])("keeps apart two calls that %s", (_, other) => {
  expect(repliesOf([framework(says("Yes.")), other])).toHaveLength(2);
});

it("joins each of Logfire's streamed calls to the note of its end", () => {
  const [tides, wind] = [[user("Tides?")], [user("Wind?")]];
  const end = (id, atMs, prompt, name) =>
    span(id, [atMs, atMs], chat(prompt, [request(id, name)], used(100, 10, { "logfire.span_type": "log" })));
  const spans = [
    span("a", [0, 2], chat(tides)),
    span("b", [1, 3], chat(wind)),
    end("a-end", 5, tides, "tide"),
    end("b-end", 9, wind, "wind"),
  ];
  expect(callsOf(spans).map((call) => call.tool)).toEqual(["tide", "wind"]);
  expect(repliesOf(spans).map(({ usage, endMs }) => [usage.inputTokens, endMs % 1000])).toEqual([
    [100, 5],
    [100, 9],
  ]);
});
