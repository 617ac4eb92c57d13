import { expect, it } from "vitest";
import { callsOf, chat, movesOf, repliesOf, span, tool } from "./testing/spans.ts";

const event = (name, attributes) => ({ name: `gen_ai.${name}`, attributes });

it("reads an older span with indexed messages and no operation name", () => {
  const attributes = {
    "gen_ai.request.model": "m-1",
    "gen_ai.prompt.0.role": "user",
    "gen_ai.prompt.0.content": "Go",
    "gen_ai.completion.0.tool_calls.0.name": "f",
    "gen_ai.completion.0.tool_calls.0.arguments": '{"n":1}',
  };
  expect(movesOf([span("m", [0, 1], attributes)])).toMatchObject([
    { text: "Go" },
    { calls: [{ tool: "f", args: { n: 1 } }] },
  ]);
});

it("reads one of the old and new token names", () => {
  const usage = {
    "gen_ai.usage.input_tokens": 9,
    "gen_ai.usage.prompt_tokens": 9,
    "gen_ai.usage.completion_tokens": 2,
  };
  expect(repliesOf([span("m", [0, 1], chat(null, null, usage))])[0].usage).toEqual({
    inputTokens: 9,
    outputTokens: 2,
  });
});

it("reads the events and tool status of Strands", () => {
  const message = JSON.stringify([{ toolUse: { toolUseId: "c", name: "f", input: { n: 1 } } }]);
  const asked = [event("user.message", { content: '[{"text":"Go"}]' }), event("choice", { message })];
  const failed = { ...tool("f", { id: "c" }), "gen_ai.tool.status": "error" };
  const spans = [
    span("m", [0, 1], chat(), { events: asked }),
    span("s", [2, 3], failed, { events: [event("choice", { message: '[{"text":"no"}]' })] }),
  ];
  expect(movesOf(spans)).toMatchObject([
    { text: "Go" },
    { calls: [{ args: { n: 1 }, result: { text: "no", failed: true } }] },
  ]);
});

it("reads Google ADK's tool attributes, and passes over its merged span", () => {
  const adk = { "gcp.vertex.agent.tool_call_args": '{"n":1}', "gcp.vertex.agent.tool_response": "ok" };
  const spans = [span("s", [0, 1], { ...tool("f"), ...adk }), span("all", [2, 3], tool("(merged tools)"))];
  expect(callsOf(spans)).toMatchObject([{ args: { n: 1 }, result: { text: "ok" } }]);
});
