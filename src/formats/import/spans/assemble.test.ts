import { describe, expect, it } from "vitest";
import {
  agent,
  callsOf,
  chat,
  movesOf,
  repliesOf,
  request,
  response,
  runsOf,
  span,
  tool,
  under,
  user,
} from "./testing/spans.ts";

const tokens = (count) => ({ "gen_ai.usage.input_tokens": count });
const outcomes = (spans) => callsOf(spans).map(({ id, result }) => [id, result?.text]);

describe("counting", () => {
  it("makes a run of each trace that has a call, and reads a repeated span once", () => {
    const model = span("m", [0, 1], chat());
    const http = span("h", [0, 1], { "gen_ai.conversation.id": "x" }, { trace_id: "t3" });
    const runs = runsOf([model, model, { ...model, trace_id: "t2" }, http]);
    expect(runs.map(({ id, moves }) => [id, moves.length])).toEqual([
      ["t1", 1],
      ["t2", 1],
    ]);
  });

  it("counts the innermost model span, completed from its layers, and not the agent's total", () => {
    const replies = repliesOf([
      span("inner", [2, 3], chat(null, null, { "gen_ai.response.model": "m-1" }), under("http")),
      span("http", [1, 4], {}, under("outer")),
      span("outer", [1, 5], chat(null, null, tokens(7)), under("root")),
      span("root", [0, 9], { ...agent("a"), ...tokens(99) }),
    ]);
    expect(replies).toMatchObject([{ model: "m-1", usage: { inputTokens: 7 } }]);
  });

  it("counts a tool that is logged by two nested spans once", () => {
    const spans = [
      span("a", [0, 3], tool("f", { id: "c" })),
      span("b", [1, 2], tool("f", { result: "ok" }), under("a")),
    ];
    expect(outcomes(spans)).toEqual([["c", "ok"]]);
  });

  it("gives null for content that was not recorded", () => {
    expect(movesOf([span("m", [0, 1], chat()), span("s", [2, 3], tool("f"))])).toMatchObject([
      { reply: { usage: null, costUsd: null }, calls: [{ args: null, result: { text: null } }] },
    ]);
  });

  it("reads a very deep chain of parents that ends in a cycle", () => {
    const chain = Array.from({ length: 30_000 }, (_, n) =>
      span(`s${n}`, [n, n], {}, under(`s${(n + 1) % 30_000}`)),
    );
    expect(repliesOf([...chain, span("m", [0, 1], chat(), under("s0"))])).toHaveLength(1);
  });
});

describe("pairing", () => {
  const asking = (...requests) => span("m", [0, 1], chat(null, requests));

  it("counts a request with no span, and a span with no request", () => {
    const spans = [asking(request("a", "f")), span("s", [2, 3], tool("f", { id: "b", result: "ok" }))];
    expect(outcomes(spans)).toEqual([
      ["a", undefined],
      ["b", "ok"],
    ]);
  });

  it("pairs spans that have no id by arguments, and else by name and order", () => {
    const spans = [
      asking(request("a", "f", { n: 1 }), request("b", "f", { n: 2 }), request("c", "f", { n: 3 })),
      span("s1", [2, 9], tool("f", { args: { n: 3 }, result: "three" })),
      span("s2", [3, 9], tool("f", { result: "one" })),
      span("s3", [4, 9], tool("f", { result: "two" })),
    ];
    expect(outcomes(spans)).toEqual([
      ["a", "one"],
      ["b", "two"],
      ["c", "three"],
    ]);
  });

  it("pairs by id across lanes", () => {
    const spans = [
      asking(request("a", "f")),
      span("outer", [2, 5], tool("batch", { id: "b", result: "all" })),
      span("s", [3, 4], tool("f", { id: "a", result: "ok" }), under("outer")),
    ];
    expect(outcomes(spans)).toEqual([
      ["a", "ok"],
      ["b", "all"],
    ]);
  });

  it("gives a reused id to the nearest earlier request", () => {
    const again = span("m2", [2, 3], chat(null, [request("a", "f")]));
    const spans = [asking(request("a", "f")), again, span("s", [4, 5], tool("f", { id: "a", result: "ok" }))];
    expect(outcomes(spans)).toEqual([
      ["a", undefined],
      ["a", "ok"],
    ]);
  });

  it.each([
    ["repeats", [{ role: "assistant", parts: [request("a", "f")] }]],
    ["leaves out", []],
  ])("takes a result from a next prompt that %s the history", (_, history) => {
    const next = span("m2", [2, 3], chat([...history, response("a", "ok")]));
    expect(outcomes([asking(request("a", "f")), next])).toEqual([["a", "ok"]]);
  });
});

describe("users and lanes", () => {
  const lanes = (spans) => movesOf(spans).map((move) => [move.agent, move.lane]);

  it("reads each user message once, even one that is said twice", () => {
    const reply = { role: "assistant", content: "Done." };
    const first = [user("old"), reply, user("go")];
    const prompts = [first, first, [...first, reply, user("go")]];
    const moves = movesOf(prompts.map((prompt, n) => span(`m${n}`, [n, n], chat(prompt))));
    expect(moves.map((move) => (move.type === "user" ? move.text : "-"))).toEqual([
      "go",
      "-",
      "-",
      "go",
      "-",
    ]);
  });

  it("keeps agents that hand over in one lane", () => {
    const spans = [
      span("flow", [0, 9], agent("flow")),
      span("a", [0, 4], agent("a"), under("flow")),
      span("b", [5, 9], agent("b"), under("flow")),
      span("m1", [1, 2], chat(), under("a")),
      span("m2", [6, 7], chat(), under("b")),
    ];
    expect(lanes(spans)).toEqual([
      ["a", undefined],
      ["b", undefined],
    ]);
  });

  it.each([
    ["under a tool", under("s"), "s"],
    ["under an agent", under("a"), "b"],
    ["during a tool", {}, "b"],
  ])("gives a lane to an agent that runs %s", (_, parent, lane) => {
    const spans = [
      span("a", [0, 9], agent("a")),
      span("m1", [1, 2], chat(), under("a")),
      span("s", [3, 8], tool("ask"), under("a")),
      span("b", [4, 7], agent("b"), parent),
      span("m2", [5, 6], chat(), under("b")),
    ];
    expect(lanes(spans)).toEqual([
      ["a", undefined],
      ["b", lane],
    ]);
  });

  it("gives a lane to an agent that ends in the same millisecond as its tool", () => {
    const spans = [
      span("s", [3, 8], tool("ask")),
      span("b", [4, 8], agent("b")),
      span("m", [5, 6], chat(), under("b")),
    ];
    expect(lanes(spans).at(-1)).toEqual(["b", "b"]);
  });

  it.each([
    ["calls the model", [span("m1", [1, 2], chat(), under("lost"))], "b"],
    ["calls none", [], undefined],
  ])("takes a missing parent that %s for an agent", (_, own, lane) => {
    const spans = [
      ...own,
      span("b", [4, 7], agent("b"), under("lost")),
      span("m2", [5, 6], chat(), under("b")),
    ];
    expect(lanes(spans).at(-1)).toEqual(["b", lane]);
  });

  it("sees no new turn and no compaction where errors are joined to the last message", () => {
    const error = "Error:\nNo berth\nNow let's retry: take care not to repeat previous errors!";
    const asked = { role: "assistant", content: "Calling tools" };
    const withErrors = (text, count) => user([text, ...Array(count).fill(error)].join("\n"));
    const prompts = [
      ...[0, 1, 2].map((count) => [withErrors("go", count)]),
      ...[0, 1, 2].map((count) => [withErrors("go", 2), asked, withErrors("Observation:\nB4", count)]),
    ];
    const moves = movesOf(prompts.map((prompt, n) => span(`m${n}`, [n, n], chat(prompt))));
    expect(moves.filter(({ type, injected }) => type !== "agent" && !injected)).toMatchObject([
      { text: "go" },
    ]);
  });

  it("does not take messages that a limit on length cut short for anybody's words", () => {
    const cut = {
      "gen_ai.input.messages": '[{"role": "user", "par',
      "gen_ai.output.messages": '[{"role":"assi',
    };
    expect(movesOf([span("m", [0, 1], chat(null, null, cut))])).toMatchObject([{ type: "agent", text: "" }]);
  });
});

describe("calls that only the next prompt completes", () => {
  const says = (content) => [{ type: "text", content }];
  const asks = (id) => [...says("Looking."), request(id, "tide", { port: "Oban" })];
  const first = [user("Tides?")];
  const second = (id = "c1") => [...first, { role: "assistant", parts: asks(id) }, response("c1", "14:05")];
  const ANSWERED = [{ tool: "tide", args: { port: "Oban" }, result: { text: "14:05" } }];

  it.each([
    ["nothing", undefined, []],
    ["only its text", says("Looking."), []],
    [
      "nothing, and the tool's span has no content",
      undefined,
      [span("t", [2, 3], tool("tide", { id: "c1" }))],
    ],
  ])("finds the calls of a reply of which %s is recorded", (_, reply, tools) => {
    const spans = [span("m1", [0, 1], chat(first, reply)), ...tools, span("m2", [4, 5], chat(second()))];
    expect(callsOf(spans)).toMatchObject(ANSWERED);
  });

  it("gives a reply no calls from another conversation", () => {
    expect(callsOf([span("m1", [0, 1], chat([user("Wind?")])), span("m2", [4, 5], chat(second()))])).toEqual(
      [],
    );
  });

  it("gives a side request none of the agent's calls", () => {
    const spans = [
      span("m1", [0, 1], chat(first, asks("c1"))),
      span("guardrail", [2, 3], chat(first, says("Safe."))),
      span("m2", [4, 5], chat(second())),
    ];
    expect(callsOf(spans)).toMatchObject(ANSWERED);
  });

  it("finds the result of a tool that has no span and calls a model", () => {
    const spans = [
      span("m1", [0, 1], chat(first, asks("c1"))),
      span("inner", [2, 3], chat([user("Sum up this table.")])),
      span("m2", [4, 5], chat(second())),
    ];
    expect(callsOf(spans)).toMatchObject(ANSWERED);
  });

  it("finds the result of a call that was logged under its Responses item id", () => {
    const spans = [span("m1", [0, 1], chat(first, asks("fc_1"))), span("m2", [4, 5], chat(second("fc_1")))];
    expect(callsOf(spans)).toMatchObject(ANSWERED);
  });

  it("sees no compaction in a prompt that an outer layer cut", () => {
    const filler = Object.fromEntries(Array.from({ length: 126 }, (_, n) => [`filler.${n}`, n]));
    const later = [...first, { role: "assistant", parts: asks("c2") }, response("c2", "14:06")];
    const moves = movesOf([
      span("m1", [0, 1], chat(second(), asks("c2"))),
      span("outer", [2, 5], chat(later, null, filler)),
      span("inner", [3, 4], chat(), under("outer")),
    ]);
    expect(moves.map(({ type }) => type)).toEqual(["user", "agent", "agent"]);
  });
});

it("parts a new task from the result that smolagents joins it to", () => {
  const first = [user("New task:\nTides?")];
  const answer = [request("c1", "final_answer")];
  const next = [
    ...first,
    { role: "assistant", parts: [{ type: "text", content: "Calling tools: final_answer" }] },
    user("Observation:\n14:05\nNew task:\nWind?"),
  ];
  expect(movesOf([span("m1", [0, 1], chat(first, answer)), span("m2", [2, 3], chat(next))])).toMatchObject([
    { type: "user" },
    { calls: [{ result: { text: "14:05" } }] },
    { type: "user", text: "New task:\nWind?", injected: false },
    { type: "agent" },
  ]);
});

it("counts a handoff once where OpenInference logs it as a tool", () => {
  const handoff = { "openinference.span.kind": "TOOL", "input.value": "harbour", "output.value": "pilot" };
  const spans = [
    span("m", [0, 1], chat([user("Sea?")], [request("c1", "transfer_to_pilot")])),
    span("handoff to pilot", [2, 3], handoff),
  ];
  expect(callsOf(spans).map((call) => call.tool)).toEqual(["transfer_to_pilot"]);
});
