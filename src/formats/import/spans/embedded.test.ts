import { expect, it } from "vitest";
import { chat, movesOf, request, runsOf, span, user } from "./testing/spans.ts";

const json = JSON.stringify;
const PROMPT = [{ role: "user", content: "Tides?" }];
const REPLY = {
  role: "assistant",
  tool_calls: [{ id: "c1", type: "function", function: { name: "tide", arguments: '{"port":"Oban"}' } }],
};
const USAGE = { prompt_tokens: 100, completion_tokens: 10, prompt_tokens_details: { cached_tokens: 40 } };

const langfuse = (fields) =>
  Object.fromEntries(Object.entries(fields).map(([key, value]) => [`langfuse.observation.${key}`, value]));
const langSmith = (kind, inputs, outputs) => ({
  "langsmith.span.kind": kind,
  "langsmith.trace.name": kind,
  "gen_ai.request.model": "m",
  "gen_ai.prompt": json(inputs),
  "gen_ai.completion": json(outputs),
});
const generation = (usage) =>
  langfuse({
    type: "generation",
    input: json(PROMPT),
    output: json(REPLY),
    "model.name": "m",
    usage_details: json(usage),
  });
const LANGFUSE_TOOL = langfuse({ type: "tool", input: '{"port":"Oban"}', output: "14:05" });
const LOGFIRE_TOOL = {
  "logfire.msg_template": "Function: {name}",
  name: "tide",
  input: '{"port":"Oban"}',
  output: "14:05",
  mcp_data: "null",
};

it.each([
  ["Langfuse", "its own usage", generation({ input: 60, input_cache_read: 40, output: 10 }), LANGFUSE_TOOL],
  ["Langfuse", "the provider's usage", generation(USAGE), LANGFUSE_TOOL],
  [
    "LangSmith",
    "LangChain",
    langSmith(
      "llm",
      { messages: [PROMPT] },
      { generations: [[{ message: REPLY }]], llm_output: { token_usage: USAGE }, type: "LLMResult" },
    ),
    langSmith("tool", { port: "Oban" }, { output: "14:05" }),
  ],
  [
    "OpenAI Agents",
    "Chat Completions under Logfire",
    {
      "logfire.msg_template": "Chat completion with {gen_ai.request.model!r}",
      "gen_ai.request.model": "m",
      model_config: "{}",
      input: json(PROMPT),
      output: json([REPLY]),
      usage: json(USAGE),
    },
    LOGFIRE_TOOL,
  ],
  [
    "OpenAI Agents",
    "Responses under Logfire",
    {
      "logfire.msg_template": "Responses API with {gen_ai.request.model!r}",
      response_id: "r1",
      raw_input: json(PROMPT),
      response: json({
        object: "response",
        model: "m",
        output: [{ type: "function_call", call_id: "c1", name: "tide", arguments: '{"port":"Oban"}' }],
        usage: USAGE,
      }),
    },
    LOGFIRE_TOOL,
  ],
])("reads the records of %s, with %s", (recorder, _, model, tool) => {
  expect(runsOf([span("model", [0, 1], model), span("tide", [2, 3], tool)])).toMatchObject([
    {
      recorder,
      moves: [
        { type: "user", text: "Tides?" },
        {
          reply: { model: "m", usage: { inputTokens: 100, outputTokens: 10, cacheReadTokens: 40 } },
          calls: [{ tool: "tide", args: { port: "Oban" }, result: { text: "14:05" } }],
        },
      ],
    },
  ]);
});

it("takes the content that Logfire writes as null for missing", () => {
  const [{ calls }] = movesOf([span("t", [0, 1], { ...LOGFIRE_TOOL, input: "null", output: "null" })]);
  expect(calls).toMatchObject([{ args: null, result: { text: null } }]);
});

const asEvent = (message) => ({ "event.name": `gen_ai.${message.role}.message`, ...message });

it.each([
  [
    "GenAI messages, under the wording that it also gives OpenAI Agents",
    chat([user("Tides?")], [request("c1", "tide", { port: "Oban" })], {
      "logfire.msg_template": "Responses API with {gen_ai.request.model!r}",
    }),
  ],
  [
    "a request and a response",
    chat(null, null, { request_data: json({ messages: PROMPT }), response_data: json({ message: REPLY }) }),
  ],
  ["a list of events", chat(null, null, { events: json([...PROMPT, REPLY].map(asEvent)) })],
])("reads a client's call that Logfire wrote as %s", (_, attributes) => {
  expect(movesOf([span("m", [0, 1], attributes)])).toMatchObject([
    { text: "Tides?" },
    { calls: [{ tool: "tide", args: { port: "Oban" } }] },
  ]);
});
