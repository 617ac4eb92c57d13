import { expect, it } from "vitest";
import { virtualClock } from "../../../agent/clock.ts";
import { BLANK_REPLY } from "../../../agent/tools/canned.ts";
import { findScenario } from "../catalogue.ts";
import { compileScenario } from "./compile.ts";
import { BLANK_TOOL, startScenario } from "./own-scenario.ts";
import { problemsOf } from "./problems.ts";
import { parseToolDefinitions } from "./tool-definitions.ts";

const SCHEMA = { type: "object", properties: { id: { type: "integer" } }, required: ["id"] };
const own = (more) => ({ ...startScenario(), request: "Do it.", ...more });
const tool = (replies, more = {}) => ({
  ...BLANK_TOOL,
  name: "get",
  parameters: JSON.stringify(SCHEMA),
  replies: replies.map((reply) => ({ ...BLANK_REPLY, ...reply })),
  ...more,
});

function worldOf(more) {
  const world = compileScenario(own(more)).createWorld();
  const clock = virtualClock();
  const call = (args, place = 0) =>
    world.agents[0].tools[place].run(args, { clock, signal: new AbortController().signal });
  return { ...world, clock, call };
}

it("replies by matching arguments, and in sequence with the last reply repeating", async () => {
  const { call } = worldOf({
    tools: [tool([{ text: "first" }, { text: "later" }, { when: '{"id":7}', text: "seven" }])],
  });
  const texts = [];
  for (const id of [1, 7, 2, 7, 3]) texts.push((await call({ id })).text);
  expect(texts).toEqual(["first", "seven", "later", "seven", "later"]);
});

it("gives an error, a delay and a lost reply", async () => {
  const { call, clock } = worldOf({
    tools: [tool([{ status: "error" }, { status: "lost", delaySeconds: "2.5" }])],
  });
  expect([(await call({ id: 1 })).status, (await call({ id: 1 })).status, clock.nowMs()]).toEqual([
    "error",
    "lost",
    2500,
  ]);
});

it("tells the model of wrong arguments, and of a call that has no reply", async () => {
  const { call } = worldOf({ tools: [tool([{ when: '{"id":7}' }])] });
  expect((await call({ id: "x" })).text).toMatch(/Wrong arguments for get: id .*integer/);
  expect(await call({ id: 8 })).toMatchObject({ status: "error", text: expect.stringContaining("no reply") });
});

it("searches the user's documents", async () => {
  const { call } = worldOf({
    documents: [
      { title: "Hours", text: "We open at nine." },
      { title: "Parking", text: "Behind the shop." },
    ],
  });
  expect((await call({ query: "opening" })).text).toBe("docs/1 | Hours | We open at nine.");
});

it.each([
  ["text", "Nine", "At nine.", "At ten."],
  ["pattern", "^\\d+$", "42", "about 42"],
  ["schema", JSON.stringify(SCHEMA), '```json\n{"id":1}\n```', '{"id":"1"}'],
])("checks an answer by %s", (type, value, right, wrong) => {
  const { check } = worldOf({ check: { type, value } });
  expect([check(right).passed, check(wrong).passed]).toEqual([true, false]);
});

it("points at each faulty field, and will not run until they are mended", () => {
  const faulty = own({
    request: " ",
    tools: [
      tool([{ when: "id=7", delaySeconds: "soon" }], { name: "get order" }),
      tool([], { parameters: '{"type":"object","properties":{"a":{"type":"strng"}}}' }),
      tool([]),
    ],
    check: { type: "pattern", value: "(" },
  });
  expect([...problemsOf(faulty).keys()]).toEqual([
    "request",
    "tools.0.name",
    "tools.0.replies.0.when",
    "tools.0.replies.0.delaySeconds",
    "tools.1.parameters",
    "tools.2.name",
    "check.value",
  ]);
  expect(compileScenario(faulty).problem).toContain("The task is empty");
});

it("copies a built-in scenario's task and prompt", () => {
  expect(startScenario(findScenario("slow-job"))).toMatchObject({
    request: expect.stringContaining("Export"),
    instructions: expect.stringContaining("jobs"),
  });
});

it.each([
  [
    "OpenAI Chat",
    [{ type: "function", function: { name: "get_order", description: "d", parameters: SCHEMA } }],
  ],
  ["OpenAI Responses", { type: "function", name: "get_order", description: "d", parameters: SCHEMA }],
  ["Anthropic", { tools: [{ name: "get_order", description: "d", input_schema: SCHEMA }] }],
  [
    "MCP",
    { jsonrpc: "2.0", result: { tools: [{ name: "get_order", description: "d", inputSchema: SCHEMA }] } },
  ],
])("reads tool definitions in the %s form", (_, pasted) => {
  const [{ parameters, ...read }] = parseToolDefinitions(JSON.stringify(pasted));
  expect([read, JSON.parse(parameters)]).toMatchObject([
    { name: "get_order", description: "d", kind: "read" },
    SCHEMA,
  ]);
});
