import { expect, it } from "vitest";
import { PRESETS } from "../engine/presets.ts";
import { chat, request, span, under, user } from "../formats/import/spans/testing/spans.ts";
import { importFiles, looping, trajectory } from "../formats/import/testing/files.ts";
import { createGuard } from "../library/guard.ts";
import { reportOn } from "./report.ts";

const adviceFor = (run) => reportOn(run, PRESETS["loops-only"]).captureAdvice;

async function imported(trace) {
  const { runs } = await importFiles({ "run.json": JSON.stringify(trace) });
  return runs[0];
}

it("says how to record content only where it is missing", async () => {
  const blank = await imported(trajectory("blank", [["search"], ["search"], ["search"]]));
  expect(adviceFor(blank)).toMatch(/Record each tool call/);
  expect(adviceFor({ ...blank, source: { ...blank.source, recorder: "OpenLLMetry" } })).toMatch(
    /TRACELOOP_TRACE_CONTENT/,
  );
  expect(adviceFor(await imported(looping("whole")))).toBeUndefined();
});

it("does not take a first call that is still running for missing content", () => {
  const guard = createGuard({ policy: "loops-only" });
  guard.beforeModel();
  guard.afterModel({ usage: { inputTokens: 1000, outputTokens: 100 } });
  guard.beforeTool("search", { query: "hours" });
  expect(adviceFor(JSON.parse(guard.toFile()).runs[0])).toBeUndefined();
});

it("says to wrap the loop in a span where each model call is a trace of its own", async () => {
  const asking = chat([user("Tide?")], [request("c", "tides", { port: "Oban" })]);
  expect(adviceFor(await imported(span("m", [0, 1], asking)))).toMatch(/inside one span/);
  expect(adviceFor(await imported(span("m", [0, 1], asking, under("root"))))).toMatch(/OTEL_/);
});

it.each([
  [[100, undefined, undefined], { inputTokens: 100, uncountedCalls: 2 }],
  [[100, 100], { inputTokens: 200, uncountedCalls: undefined }],
  [[undefined, undefined], { inputTokens: null, uncountedCalls: undefined }],
])("says how many calls a token total leaves out, given the counts %j", async (counts, expected) => {
  const spans = counts.map((count, n) =>
    span(`m${n}`, [n, n], chat(null, null, { "gen_ai.usage.input_tokens": count })),
  );
  const { inputTokens, uncountedCalls } = reportOn(await imported(spans), PRESETS.balanced);
  expect({ inputTokens, uncountedCalls }).toEqual(expected);
});
