import { expect, it } from "vitest";
import { callsOf, movesOf, span, under } from "./testing/spans.ts";

const kind = (name, attributes) => ({ "openinference.span.kind": name, ...attributes });
const asks = {
  "llm.output_messages.0.message.tool_calls.0.tool_call.id": "c",
  "llm.output_messages.0.message.tool_calls.0.tool_call.function.name": "f",
  "llm.token_count.prompt": "9",
};

it("takes the result of a request from an observation in the next prompt", () => {
  const observed = {
    "llm.input_messages.0.message.role": "assistant",
    "llm.input_messages.0.message.content": "Called Tool: 'f'",
    "llm.input_messages.1.message.role": "user",
    "llm.input_messages.1.message.contents.0.message_content.text": "Observation:\nok",
  };
  expect(
    movesOf([span("m1", [0, 1], kind("LLM", asks)), span("m2", [2, 3], kind("LLM", observed))]),
  ).toMatchObject([
    { reply: { usage: { inputTokens: 9 } }, calls: [{ tool: "f", result: { text: "ok" } }] },
    { type: "agent" },
  ]);
});

it("invents no model call for an agent span, and counts its requests once", () => {
  const spans = [
    span("a", [0, 9], kind("AGENT", { ...asks, "input.value": "Go" })),
    span("s", [1, 2], kind("TOOL", { "tool.name": "f", "tool.id": "c" }), under("a")),
  ];
  expect(movesOf(spans)).toMatchObject([{ text: "Go" }, { reply: null, calls: [{ id: "c" }] }]);
});

it.each([
  [{ "input.value": '{"args":[],"kwargs":{"n":1}}' }, { n: 1 }],
  [{ "input.value": "__REDACTED__" }, null],
  [{ "tool.parameters": '{"n":{"type":"number"}}' }, null],
])("reads the arguments of %j as %j", (attributes, args) => {
  expect(callsOf([span("s", [0, 1], kind("TOOL", attributes))])[0].args).toEqual(args);
});
