/** The recordings were made by the real packages, each with a scripted model. */
import { describe, expect, it } from "vitest";
import { formatOf } from "../formats.ts";
import { importFiles, lines } from "../testing/files.ts";
import { readRecords } from "../testing/read.ts";
import { assistant, recording, user } from "./testing/samples.ts";

const traceOf = (record) => readRecords(formatOf(record), [record])[0];
const repliesOf = (record) => traceOf(record).moves.filter(({ reply }) => reply);
const promptsOf = (record) => traceOf(record).moves.filter(({ type }) => type === "user");
const callsOf = (record) =>
  traceOf(record)
    .moves.flatMap(({ calls = [] }) => calls)
    .map(({ tool, args, result }) => [tool, args, result?.text, result?.failed]);
const problemsOf = async (record) => (await importFiles({ file: lines([record]) })).problems;

const USAGE = { inputTokens: 100, outputTokens: 10, cacheReadTokens: 40 };
const failure = expect.stringContaining("No berth is free");

describe.each([
  ["pydantic-ai", "Pydantic AI", USAGE],
  ["langchain", "LangChain", USAGE],
  ["ai-sdk-6-steps", "AI SDK steps", USAGE],
  ["ai-sdk-7-steps", "AI SDK steps", USAGE],
  ["ai-sdk-messages", "AI SDK messages", null],
  ["ai-sdk-ui", "AI SDK messages", null],
  ["strands", "Strands or Bedrock Converse", USAGE],
  ["adk", "Google ADK", USAGE],
  ["gemini", "Gemini", null],
])("%s", (name, format, usage) => {
  const record = recording(name);

  it("reads parallel calls, an error and usage, and leaves out the thinking", async () => {
    expect(formatOf(record).name).toBe(format);
    expect(callsOf(record)).toEqual([
      ["tide", { port: "Oban" }, "14:05", false],
      ["tide", { port: "Leith" }, "15:40", false],
      ["berth", {}, failure, true],
    ]);
    expect(repliesOf(record).map(({ text, reply }) => [text, reply.usage])).toEqual([
      ["", usage],
      ["At 14:05.", usage],
    ]);
    expect(await problemsOf(record)).toEqual([]);
  });

  it("reads the same with one item a line", async () => {
    const eventsOf = async (records) =>
      (await importFiles({ file: lines(records) })).runs.map((run) => run.events);
    expect(await eventsOf(record.events ?? record.contents ?? record)).toEqual(await eventsOf([record]));
  });
});

it.each(["pydantic-ai", "ai-sdk-7-steps", "smolagents-code"])(
  "reports an unknown item in %s",
  async (name) => {
    expect(await problemsOf([...recording(name), { kind: "novel" }])).toEqual([
      expect.stringContaining('kind "novel"'),
    ]);
  },
);

describe("Pydantic AI", () => {
  const request = (...parts) => ({ kind: "request", parts });
  const asked = {
    kind: "response",
    parts: [{ part_kind: "tool-call", tool_name: "look", tool_call_id: "a" }],
  };

  it("counts a tool's extra content as its result, and not as a person's words", () => {
    const returned = { part_kind: "tool-return", tool_call_id: "a", content: "Taken." };
    const record = [asked, request(returned, { part_kind: "user-prompt", content: "Page 2" })];
    expect(callsOf(record)).toEqual([["look", {}, "Taken.\nPage 2", false]]);
    expect(promptsOf(record)).toEqual([]);
  });

  it.each([
    ["a new run id", "Paid.", ["first", "second"]],
    ["a structured answer", "Final result processed.", []],
  ])("keeps a person's prompt that was joined to a result, known by %s", (_, content, [before, after]) => {
    const returned = { part_kind: "tool-return", tool_call_id: "a", content };
    const joined = request(returned, { part_kind: "user-prompt", content: "And Leith?" });
    const record = [{ ...asked, run_id: before }, joined, { kind: "response", parts: [], run_id: after }];
    expect(callsOf(record)).toEqual([["look", {}, content, false]]);
    expect(promptsOf(record)).toMatchObject([{ text: "And Leith?", injected: false }]);
  });

  it("reads a retry prompt as a failed call, or with no tool as the harness's words", () => {
    const retry = { part_kind: "retry-prompt", tool_call_id: "a", content: "Again." };
    const record = [asked, request({ ...retry, tool_name: "look" }), request(retry)];
    expect(callsOf(record)).toEqual([["look", {}, "Again.", true]]);
    expect(promptsOf(record)).toMatchObject([{ text: "Again.", injected: true }]);
  });

  it("counts an attempt that was paid for, and takes zero tokens as unknown", () => {
    const attempts = [{ usage: null }, { usage: { input_tokens: 9, output_tokens: 1, cost: "0.5" } }];
    const record = [{ ...asked, usage: { input_tokens: 0, output_tokens: 0 }, failed_attempts: attempts }];
    expect(repliesOf(record).map(({ reply }) => reply)).toMatchObject([{ costUsd: 0.5 }, { usage: null }]);
  });

  it("reports a kind of part that it does not know", async () => {
    const record = [asked, request({ part_kind: "novel", content: "Hello" })];
    expect(await problemsOf(record)).toEqual([expect.stringContaining('part_kind "novel"')]);
  });
});

describe("AI SDK", () => {
  const steps = recording("ai-sdk-7-steps");

  it("makes a run of each generation, also where two ran at once", () => {
    const others = steps.map((step) => ({ ...step, callId: "other" }));
    const records = [steps[0], others[0], steps[1], others[1], ...recording("ai-sdk-6-steps")];
    expect(readRecords(formatOf(steps), records).map(({ moves }) => moves.length)).toEqual([2, 2, 2]);
  });

  it("takes only the latest prompt from the messages beside the steps", () => {
    const record = { messages: [user("Hello"), assistant("Hi"), user("When?")], steps };
    expect(traceOf(record).moves.map(({ text }) => text)).toEqual(["When?", "", "At 14:05."]);
  });

  it("leaves an error's text unknown where JSON lost it", () => {
    expect(callsOf([{ ...steps[0], response: {} }])[2]).toEqual(["berth", {}, null, true]);
  });

  it("does not take an approval for a result", () => {
    const call = { toolCallId: "a", toolName: "pay" };
    const record = [
      assistant([
        { type: "tool-call", ...call, input: {} },
        { type: "tool-approval-request", toolCallId: "a" },
      ]),
      { role: "tool", content: [{ type: "tool-approval-response", approvalId: "x", approved: false }] },
      {
        role: "tool",
        content: [{ type: "tool-result", ...call, output: { type: "execution-denied", reason: "No." } }],
      },
    ];
    expect(callsOf(record)).toEqual([["pay", {}, "No.", true]]);
  });
});

it("pairs the calls of OpenAI Agents for JavaScript, which share their reply's id, with their results", async () => {
  const history = recording("openai-agents-js");
  const expected = [
    ["tide", { port: "Oban" }, "14:05", false],
    ["tide", { port: "Leith" }, "15:40", false],
    ["berth", {}, "An error occurred while running the tool. Please try again.", false],
    ["pilot", { task: "How is the sea?" }, "Calm.", false],
  ];
  expect(callsOf(history)).toEqual(expected);
  expect(callsOf([...history.slice(0, 3), history[4], history[3], ...history.slice(5)])).toEqual(expected);
  expect(await problemsOf(history)).toEqual([]);
  expect((await importFiles({ file: lines(history) })).problems).toEqual([]);
});

it("keeps a provider's own calls beside those that LangChain lists", () => {
  const content = [
    { type: "server_tool_call", id: "s", name: "web_search", args: {} },
    { type: "server_tool_result", tool_call_id: "s", status: "success", output: "Found." },
    { type: "tool_call", id: "a", name: "tide", args: {} },
  ];
  expect(callsOf([{ type: "ai", data: { content, tool_calls: [content[2]] } }])).toEqual([
    ["web_search", {}, "Found.", false],
    ["tide", {}, undefined, undefined],
  ]);
});

it("reads a Converse response, and does not count twice a cache that the input includes", () => {
  const [question, reply] = recording("strands");
  const usage = { inputTokens: 100, outputTokens: 10, totalTokens: 110, cacheReadInputTokens: 40 };
  const record = {
    request: { modelId: "nova", messages: [question] },
    response: { output: { message: reply }, stopReason: "tool_use", usage },
  };
  expect(repliesOf(record)).toMatchObject([{ calls: { length: 3 }, reply: { model: "nova", usage: USAGE } }]);
});

it.each([
  { inputTokens: "n/a", cacheReadInputTokens: 40, outputTokens: 10, totalTokens: 110 },
  { input_tokens: null, cache_read_input_tokens: 40, output_tokens: 10 },
])("gives no cost where only the cached input is known: %j", async (usage) => {
  const messages = [user("Hello"), { ...assistant("Hello."), model: "claude-sonnet-4-5", usage }];
  const [{ events }] = (await importFiles({ file: lines([messages]) })).runs;
  expect(events.find(({ type }) => type === "model-replied").charge.costUsd).toBeNull();
});

it("reads the code that Gemini runs as a call", () => {
  const parts = [
    { executable_code: { code: "print(x)" }, text: null },
    { code_execution_result: { outcome: "OUTCOME_FAILED", output: "NameError" } },
  ];
  const record = {
    systemInstruction: { parts: [{ text: "Be brief." }] },
    contents: [{ role: "model", parts }],
  };
  expect(callsOf(record)).toEqual([["code_execution", "print(x)", "NameError", true]]);
  expect(traceOf(record).system).toBe("Be brief.");
});

describe("Google ADK", () => {
  const event = (role, part, more) => ({
    author: "a",
    invocation_id: "i",
    content: { role, parts: [part] },
    ...more,
  });
  const billed = { usage_metadata: { prompt_token_count: 9 } };

  it("gives agents that run side by side a lane each", () => {
    const calling = repliesOf(recording("adk-team")).filter(({ calls }) => calls.length > 0);
    expect(calling.map(({ agent, lane, calls }) => [agent, lane, calls[0].result.text])).toEqual([
      ["harbour", undefined, "At 14:05."],
      ["harbour", undefined, "null"],
      ["west", "coasts.west", "14:05"],
      ["east", "coasts.east", "15:40"],
    ]);
  });

  it("takes an error status in a tool's result as a failure", () => {
    const response = { status: "error", error_message: "No berth is free" };
    const record = [
      event("model", { function_call: { name: "berth" } }),
      event("user", { function_response: { name: "berth", response } }),
    ];
    expect(callsOf(record)).toEqual([["berth", {}, failure, true]]);
  });

  it("counts neither a streamed chunk nor a callback's words as a model call", () => {
    const record = [
      event("model", { text: "Welcome." }),
      event("model", { text: "At" }, { partial: true, ...billed }),
      event("model", { text: "At 14:05." }, billed),
    ];
    expect(repliesOf(record).map(({ text }) => text)).toEqual(["At 14:05."]);
  });

  it("reads a confirmed call as one call with its last result", async () => {
    const [pay, confirm] = [
      { id: "a", name: "pay" },
      { id: "b", name: "adk_request_confirmation" },
    ];
    const record = [
      event("model", { function_call: pay }, billed),
      event("model", { function_call: confirm }),
      event("user", { function_response: { ...pay, response: { error: "Needs confirmation." } } }),
      event("user", { function_response: { ...confirm, response: { confirmed: true } } }, { author: "user" }),
      event("user", { function_response: { ...pay, response: { result: "Paid." } } }),
    ];
    expect(callsOf(record)).toEqual([["pay", {}, "Paid.", false]]);
    expect(await problemsOf(record)).toEqual([]);
  });
});

describe("smolagents", () => {
  it("reads a tool agent, with the call that failed and the reply that had none", () => {
    const record = recording("smolagents-tools");
    // The model asked for Leith first, though the step lists Oban first.
    expect(callsOf(record)).toEqual([
      ["tide", { port: "Leith" }, "15:40", false],
      ["tide", { port: "Oban" }, "14:05", false],
      ["berth", {}, failure, true],
      ["pilot", { task: "Sea?" }, expect.stringContaining("\nCalm."), false],
      ["final_answer", { answer: "At 14:05." }, "At 14:05.", false],
    ]);
    expect(repliesOf(record)).toHaveLength(5);
    expect(promptsOf(record).map(({ injected }) => injected)).toEqual([false, true]);
  });

  it("counts a code agent's plan and its last answer as model calls", () => {
    const record = recording("smolagents-code");
    expect(callsOf(record)).toEqual([
      ["python_interpreter", "print(tide('Oban'))", expect.stringContaining("14:05"), false],
      ["python_interpreter", "print('trying')\nberth()", failure, true],
    ]);
    expect(repliesOf(record).map(({ reply }) => reply.usage.inputTokens)).toEqual([100, 100, 100, 100]);
  });

  it("gives an error to the one of two calls whose arguments it quotes", () => {
    const error = { message: "Error executing tool 'tide' with arguments {'port': 'Oban'}: KeyError" };
    const step = { ...recording("smolagents-tools")[1], tool_calls: [], observations: null, error };
    expect(callsOf([step])).toEqual([
      ["tide", { port: "Leith" }, null, false],
      ["tide", { port: "Oban" }, error.message, true],
    ]);
  });

  it("does not guess where one of several results ends", () => {
    const step = { ...recording("smolagents-tools")[1], observations: "14:05\nrising\n15:40" };
    expect(callsOf([step]).map(([, , text]) => text)).toEqual([null, step.observations]);
  });
});
