import { expect, it } from "vitest";
import { eventsOf } from "../../../run/events.ts";
import { inTurn } from "../../testing/scripted.ts";
import { hostedRun, serveScript } from "../testing/hosted-run.ts";
import { calling } from "../testing/model-server.ts";

const ANSWER = { text: "You have 45 days." };
const CLAUDE = { type: "reasoning.text", text: "Hm.", signature: "signed", format: "anthropic-claude-v1" };
const GEMINI = { type: "reasoning.encrypted", data: "sealed", id: "a", format: "google-gemini-v1" };
const UPSTREAM = { raw: '{"error":{"message":"prompt is too long"}}', provider_name: "Anthropic" };

function turn({ details = [], tool = "search", args = '{"query":"returns"}', finish = "tool_calls", usage }) {
  const call = { index: 0, id: "a", type: "function", function: { name: tool, arguments: args } };
  const body = [{ reasoning_details: details }, { tool_calls: [call] }].map((delta) => ({
    choices: [{ delta }],
  }));
  const counts = { prompt_tokens: 300, completion_tokens: 20, total_tokens: 320, ...usage };
  return {
    stream: { body, end: [{ choices: [{ delta: {}, finish_reason: finish }], usage: counts }, "[DONE]"] },
  };
}

async function run(turns, options) {
  const server = await serveScript(inTurn(...turns));
  const events = await hostedRun(
    server,
    { provider: "openrouter", model: "anthropic/claude-sonnet-4.5" },
    options,
  );
  const sentBack = server.requests[1]?.body.messages.find(({ role }) => role === "assistant");
  return { events, sentBack, replies: eventsOf(events, "model-replied") };
}

it.each([CLAUDE, GEMINI])("sends reasoning details of $format back", async (detail) => {
  const { sentBack } = await run([turn({ details: [detail] }), ANSWER]);
  expect(sentBack.reasoning_details).toEqual([detail]);
});

it.each([
  [CLAUDE, undefined],
  [GEMINI, [GEMINI]],
])("drops only Claude's reasoning at a handoff", async (detail, kept) => {
  const server = await serveScript((body, n) =>
    n === 0
      ? turn({ details: [detail], tool: body.tools[0].function.name, args: '{"reason":"Yours."}' })
      : ANSWER,
  );
  await hostedRun(server, { provider: "openrouter" }, { scenario: "handoff-bounce" });
  expect(server.requests[1].body.messages[2].reasoning_details).toEqual(kept);
});

it.each([
  ["what was billed", { cost: 0.0042, cost_details: { upstream_inference_cost: 0.0042 } }, 0.0042],
  ["nothing for a free call", { cost: 0 }, 0],
  [
    "the fee and the provider's bill",
    { cost: 0.001, is_byok: true, cost_details: { upstream_inference_cost: 0.02 } },
    0.021,
  ],
  ["the list price where no cost is given", {}, 0.0012],
])("charges %s", async (_, usage, usd) => {
  const { replies } = await run([turn({ usage }), ANSWER]);
  expect(replies[0].charge.costUsd).toBeCloseTo(usd, 9);
});

it.each([
  ["a response", { status: 400, message: "Provider returned error", metadata: UPSTREAM }],
  [
    "a stream",
    {
      stream: {
        body: [{ error: { code: 400, message: "Provider returned error", metadata: UPSTREAM } }],
        end: [],
      },
    },
  ],
])("gives the provider's own words for an error in %s", async (_, failure) => {
  const { events } = await run([failure]);
  expect(eventsOf(events, "model-failed").map(({ message }) => message)).toEqual([
    expect.stringContaining("prompt is too long"),
  ]);
});

it.each([
  ['{"query": "ret', "tool_calls", '{"query": "ret'],
  ["", "stop", {}],
  ['{"query": 9007199254740993}', "tool_calls", { query: "9007199254740993" }],
])("keeps the arguments %j as they were written", async (args, finish, kept) => {
  const { replies } = await run([turn({ args, finish }), ANSWER]);
  expect(replies[0].calls).toEqual([{ id: "a", tool: "search", args: kept }]);
});

it("joins the pieces of parallel calls", async () => {
  const calls = ["a", "b"].flatMap((query) => calling("search", { query }).calls);
  const { replies } = await run([{ calls }, ANSWER]);
  expect(replies[0].calls.map(({ args }) => args.query)).toEqual(["a", "b"]);
});

it.each(["close", "reset"])("runs no call of a stream that ends in a %s", async (ending) => {
  const { events } = await run([{ ...turn({}), ending }, ANSWER]);
  expect(eventsOf(events, "model-failed")[0].message).toContain("broke off");
  expect(eventsOf(events, "tool-requested")).toEqual([]);
});
