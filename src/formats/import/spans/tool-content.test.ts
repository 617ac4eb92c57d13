import { expect, it } from "vitest";
import { reportOn } from "../../../analysis/report.ts";
import { PRESETS } from "../../../engine/presets.ts";
import { importFiles, lines } from "../testing/files.ts";
import { callsOf, span, tool } from "./testing/spans.ts";

const logged = (input, output, more = {}) => ({
  ...tool("tide"),
  "gen_ai.tool.call.arguments": JSON.stringify(input),
  "gen_ai.tool.call.result": JSON.stringify(output),
  ...more,
});
const ADK = { "gcp.vertex.agent.event_id": "e" };
const OBAN = { port: "Oban" };

it.each([
  [
    "OpenLLMetry's record of LangChain's callback",
    logged(
      { input_str: "{'port': 'Oban'}", metadata: { langgraph_step: 2 }, inputs: OBAN, kwargs: {} },
      { output: { kwargs: { content: "14:05", id: "fresh", tool_call_id: "c" } }, kwargs: { tags: [] } },
    ),
  ],
  [
    "a decorator's record of a Python call",
    {
      "traceloop.span.kind": "tool",
      "traceloop.entity.name": "tide",
      "traceloop.entity.input": JSON.stringify({ args: [], kwargs: OBAN }),
      "traceloop.entity.output": "14:05",
    },
  ],
  ["a Gemini function response", logged(OBAN, { id: "fresh", name: "tide", response: { result: "14:05" } })],
  ["Google ADK's response", logged(OBAN, { result: "14:05" }, ADK)],
  ["Strands' blocks", logged(OBAN, [{ text: "14:05" }], { "gen_ai.tool.status": "success" })],
])("finds the arguments and the result in %s", (_, attributes) => {
  expect(callsOf([span("s", [0, 1], attributes)])).toMatchObject([
    { tool: "tide", args: OBAN, result: { text: "14:05", failed: false } },
  ]);
});

it("reads the failure that an ADK tool returns", () => {
  const [{ result }] = callsOf([span("s", [0, 1], logged(OBAN, { status: "error" }, ADK))]);
  expect(result.failed).toBe(true);
});

it.each([
  [{ result: "14:05" }],
  [{ output: "14:05", port: "Oban" }],
  [{ name: "Oban", response: { at: "14:05" }, height: 4 }],
  [[{ text: "14:05", height: 4 }]],
])("leaves a tool's own data, such as %j, whole", (data) => {
  expect(callsOf([span("s", [0, 1], logged(OBAN, data))])[0].result.text).toBe(JSON.stringify(data));
});

async function reportOnEight(attributesOf) {
  const spans = Array.from({ length: 8 }, (_, n) => span(`s${n}`, [2 * n, 2 * n + 1], attributesOf(n)));
  const { runs } = await importFiles({ "spans.jsonl": lines(spans) });
  return reportOn(runs[0], PRESETS["loops-only"]);
}

it.each([
  ["wrote {} for all content", () => logged({}, {}, ADK)],
  ["could not write the results", (n) => logged({ page: n }, { result: "<not serializable>" }, ADK)],
])("does not stop a run where Google ADK %s", async (_, attributesOf) => {
  expect(await reportOnEight(attributesOf)).toMatchObject({
    stop: null,
    captureAdvice: expect.stringContaining("ADK_CAPTURE_MESSAGE_CONTENT_IN_SPANS"),
  });
});

it("stops a tool with no arguments that keeps giving the same result", async () => {
  expect((await reportOnEight(() => logged({}, { result: "14:05" }, ADK))).stop).not.toBeNull();
});
