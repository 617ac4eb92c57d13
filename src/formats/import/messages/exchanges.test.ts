import { expect, it } from "vitest";
import { readRecords } from "../testing/read.ts";
import { EXCHANGES } from "./exchanges.ts";
import { MESSAGE_LINES } from "./message-lines.ts";
import { assistant, callItem, completion, MESSAGE_SAMPLES, outputItem, user } from "./testing/samples.ts";

it("reads the history that requests repeat only once", () => {
  const [{ moves }] = readRecords(EXCHANGES, MESSAGE_SAMPLES[EXCHANGES.name]);
  expect(moves.map((move) => move.reply?.usage.inputTokens)).toEqual([undefined, 50, 50]);
});

it("starts another run when a request has another history", () => {
  const ask = (text) => ({ messages: [user(text)], response: completion(assistant("Yes.")) });
  expect(readRecords(EXCHANGES, [ask("Oban?"), ask("Leith?")])).toHaveLength(2);
});

it("keeps a coding agent's session as one run, with a lane for each sub-agent", () => {
  const ask = (text, session, agent) => ({
    request: {
      headers: { "X-Claude-Code-Session-Id": session, "X-Claude-Code-Agent-Id": agent },
      body: { messages: [user(text)] },
    },
    response: completion(assistant("Yes.")),
  });
  const traces = readRecords(EXCHANGES, [ask("Oban?", "s1"), ask("Leith?", "s1", "a1"), ask("Wick?", "s2")]);
  expect(traces.map(({ moves }) => moves.map(({ lane }) => lane))).toEqual([
    [undefined, undefined, "thread 2", "thread 2"],
    [undefined, undefined],
  ]);
});

const LS = { role: "assistant", tool_calls: [{ id: "call_0", function: { name: "ls", arguments: "{}" } }] };
const listed = (task) => [user(task), LS, { role: "tool", tool_call_id: "call_0", content: "a.txt" }];
const SUMMARY = user("This session is being continued from a previous conversation.");
const answered = (messages, reply = assistant("Yes.")) => ({
  request: { messages },
  response: completion(reply),
});
const unanswered = (messages) => ({ request: { messages } });

it.each([
  [
    "open with one example",
    ["Oban?", "Wick?"].map((text) => unanswered([user("Leith?"), assistant("No."), user(text)])),
  ],
  ["open with one summary", ["Oban?", "Wick?"].map((text) => answered([SUMMARY, user(text)]))],
  ["get the same counted call id", [answered([user("Oban?")], LS), answered(listed("Wick?"))]],
  [
    "make the same call",
    ["Oban?", "Wick?"].flatMap((text) => [unanswered([user(text)]), unanswered(listed(text))]),
  ],
])("keeps apart two tasks that %s", (_, records) => {
  const traces = readRecords(EXCHANGES, records);
  expect(traces.map(({ moves }) => JSON.stringify(moves).match(/Oban|Wick/g))).toEqual([["Oban"], ["Wick"]]);
});

it("follows a chat whose system prompt changes and whose history is trimmed", () => {
  const at = (time) => ({ role: "system", content: `It is ${time}.` });
  const records = [
    answered([at("9:00"), user("Hello"), assistant("Hi."), user("Oban?")], assistant("At noon.")),
    answered([at("9:01"), user("Oban?"), assistant("At noon."), user("Wick?")]),
  ];
  expect(readRecords(EXCHANGES, records)).toHaveLength(1);
});

it("follows previous_response_id", () => {
  const traces = readRecords(EXCHANGES, [
    { request: { model: "gpt-5", input: "Tide?" }, response: { id: "r1", output: [callItem("a")] } },
    {
      request: { previous_response_id: "r1", input: [outputItem("a", "14:05")] },
      response: { output: [assistant("Soon.")] },
    },
  ]);
  expect(traces).toMatchObject([
    { moves: [{ text: "Tide?" }, { calls: [{ result: { text: "14:05" } }] }, { text: "Soon." }] },
  ]);
});

it("untangles conversations that interleave, though they have the same task", () => {
  function conversationOf(name) {
    const messages = [user("Tide?")];
    return [1, 2, 3, 4].map((n) => {
      const id = `${name}${n}`;
      const reply = { role: "assistant", tool_calls: [{ id, function: { name: "tides", arguments: "{}" } }] };
      const record = { messages: [...messages], response: completion(reply) };
      messages.push(reply, { role: "tool", tool_call_id: id, content: `${id} m` });
      return record;
    });
  }
  const [a, b] = [conversationOf("a"), conversationOf("b")];
  const traces = readRecords(
    EXCHANGES,
    a.flatMap((record, place) => [record, b[place]]),
  );
  const resultsOf = ({ moves }) => moves.flatMap(({ calls = [] }) => calls.map(({ result }) => result?.text));
  expect(traces.map(resultsOf)).toEqual([
    ["a1 m", "a2 m", "a3 m", undefined],
    ["b1 m", "b2 m", "b3 m", undefined],
  ]);
});

it.each([
  ["with its request", EXCHANGES, (contents, response) => ({ request: { contents }, response })],
  ["alone", MESSAGE_LINES, (_, response) => response],
])("reads the calls that Gemini's SDK ran by itself from a response %s", (_, format, recordOf) => {
  const said = (role, part) => ({ role, parts: [part] });
  const round = [
    said("model", { functionCall: { name: "tides", args: {} } }),
    said("user", { functionResponse: { name: "tides", response: { result: "14:05" } } }),
  ];
  const contents = [said("user", { text: "Tide?" })];
  const response = {
    candidates: [{ content: said("model", { text: "Soon." }) }],
    automaticFunctionCallingHistory: [...contents, ...round, ...round],
  };
  const [{ moves }] = readRecords(format, [recordOf(contents, response)]);
  const ran = { calls: [{ tool: "tides", result: { text: "14:05" } }] };
  expect(moves.filter(({ type }) => type === "agent")).toMatchObject([ran, ran, { text: "Soon." }]);
});
