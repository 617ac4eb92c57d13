import { expect, it } from "vitest";
import { readMoves } from "./shapes.ts";
import {
  assistant,
  callItem,
  chatCalls,
  chatResult,
  completion,
  outputItem,
  toolResult,
  toolUse,
  user,
} from "./testing/samples.ts";

const callsOf = (messages) =>
  readMoves(messages).flatMap((move) => (move.type === "agent" ? move.calls : []));
const resultsOf = (messages) => callsOf(messages).map((call) => call.result?.text);

it("gives a result to the nearest unanswered call with its id", () => {
  expect(resultsOf([chatCalls("a"), chatCalls("a"), chatResult("a", "late")])).toEqual([undefined, "late"]);
});

it("answers the calls of one reply in order when they share an id", () => {
  expect(resultsOf([chatCalls("a", "a"), chatResult("a", "1"), chatResult("a", "2")])).toEqual(["1", "2"]);
});

it("drops a result that has no call", () => {
  expect(resultsOf([chatCalls("a"), chatResult("b", "stray")])).toEqual([undefined]);
});

it("keeps arguments that are not JSON as text", () => {
  expect(callsOf({ ...callItem("a"), arguments: '{"port":' })[0].args).toBe('{"port":');
});

it("counts each Chat Completions assistant message as a reply", () => {
  expect(readMoves([assistant("One."), assistant("Two.")])).toHaveLength(2);
});

it("joins an unbroken series of Responses items into one reply", () => {
  const items = [
    { type: "reasoning" },
    callItem("a"),
    callItem("b"),
    outputItem("b", "2"),
    assistant("Done."),
  ];
  expect(readMoves(items)).toHaveLength(2);
  expect(resultsOf(items)).toEqual([undefined, "2"]);
});

it("counts a tool that the provider ran", () => {
  const search = { type: "web_search_call", status: "completed", action: { query: "tides" } };
  expect(callsOf(search)).toMatchObject([{ tool: "web_search", args: { query: "tides" } }]);
  const blocks = [
    { ...toolUse("a"), type: "server_tool_use" },
    { ...toolResult("a", "found"), type: "web_search_tool_result" },
  ];
  expect(resultsOf(assistant(blocks))).toEqual(["found"]);
});

it("tells a person's words from the results in the same message", () => {
  const blocks = [
    { ...toolResult("a", "no port"), is_error: true },
    { type: "text", text: "Try Leith." },
  ];
  expect(readMoves([assistant("Looking."), assistant([toolUse("a")]), user(blocks)])).toMatchObject([
    { text: "Looking.", calls: [{ result: { text: "no port", failed: true } }] },
    { type: "user", text: "Try Leith.", injected: false },
  ]);
});

it("adds the cache to Anthropic's input tokens and not to OpenAI's", () => {
  const usage = {
    input_tokens: 10,
    cache_read_input_tokens: 30,
    cache_creation_input_tokens: 10,
    output_tokens: 5,
  };
  const replies = [completion(assistant("Hi.")), { ...assistant("Hi."), usage }].flatMap(readMoves);
  expect(replies).toMatchObject([
    { reply: { usage: { inputTokens: 50 } } },
    { reply: { usage: { inputTokens: 50 } } },
  ]);
});

it("reads a serialised LangChain call once although it is logged twice", () => {
  const kwargs = { content: [toolUse("a")], tool_calls: [{ id: "a", name: "tide", args: { port: "Oban" } }] };
  const result = { type: "tool", tool_call_id: "a", content: "no port", status: "error" };
  expect(callsOf([{ type: "constructor", id: ["langchain", "AIMessage"], kwargs }, result])).toEqual([
    { id: "a", tool: "tide", args: { port: "Oban" }, result: { text: "no port", failed: true } },
  ]);
});

it("reads GenAI parts", () => {
  const messages = [
    {
      role: "assistant",
      parts: [
        { type: "text", content: "Looking." },
        { type: "tool_call", id: "a", name: "tide" },
      ],
    },
    { role: "tool", parts: [{ type: "tool_call_response", id: "a", response: "14:05" }] },
  ];
  expect(readMoves(messages)).toMatchObject([
    { text: "Looking.", calls: [{ args: null, result: { text: "14:05" } }] },
  ]);
});

it("pairs Gemini's results by name when they have no id", () => {
  const messages = [
    { role: "model", parts: ["tide", "wind"].map((name) => ({ function_call: { name, args: {} } })) },
    user([{ function_response: { name: "wind", response: { knots: 9 } } }]),
  ];
  expect(resultsOf(messages)).toEqual([undefined, '{"knots":9}']);
});

it("pairs 100,000 calls of one reply", () => {
  const ids = Array.from({ length: 100_000 }, (_, index) => `c${index}`);
  const results = resultsOf([...ids.map(callItem), ...ids.map((id) => outputItem(id, id))]);
  expect(results.at(-1)).toBe("c99999");
}, 30_000);
