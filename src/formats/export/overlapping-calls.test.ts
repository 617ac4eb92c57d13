import { readFileSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { PRESETS } from "../../engine/presets.ts";
import { createGuard } from "../../library/guard.ts";
import { overlappingRuns, play } from "../../library/testing/overlapping-runs.ts";
import { eventsOf } from "../../run/events.ts";
import { toMarkdown } from "./markdown.ts";
import { exported, LOOPS_ONLY, readBack, readAsOthers } from "./testing/runs.ts";

const PRICE = { inputUsdPerMillion: 3, outputUsdPerMillion: 15 };

function forAll(check) {
  const property = fc.asyncProperty(
    overlappingRuns,
    fc.constantFrom(...Object.keys(PRESETS)),
    fc.constantFrom("enforce", "observe"),
    async (plan, policy, mode) => {
      const guard = createGuard({ policy, mode, price: PRICE });
      const calls = play(guard, plan).map(({ tool, args, text }) => ({ tool, args, text }));
      await check((await readBack(guard.toFile()))[0], calls);
    },
  );
  return fc.assert(property, { seed: 11, numRuns: 40 });
}

function callsOf({ events }) {
  const texts = new Map(eventsOf(events, "tool-returned").map(({ call, text }) => [call, text]));
  return eventsOf(events, "tool-requested").map(({ call, tool, args }) => ({
    tool,
    args,
    text: texts.get(call),
  }));
}

const READERS = {
  atif: ({ steps }) =>
    steps.flatMap(({ tool_calls = [], observation }) =>
      tool_calls.map((call) => ({
        tool: call.function_name,
        args: call.arguments,
        text: observation.results.find((one) => one.source_call_id === call.tool_call_id).content,
      })),
    ),
  otlp: ({ resourceSpans }) =>
    resourceSpans[0].scopeSpans[0].spans
      .map(({ attributes }) =>
        Object.fromEntries(attributes.map(({ key, value }) => [key, value.stringValue])),
      )
      .filter((span) => span["gen_ai.operation.name"] === "execute_tool")
      .map((span) => ({
        tool: span["gen_ai.tool.name"],
        args: JSON.parse(span["gen_ai.tool.call.arguments"]),
        text: span["gen_ai.tool.call.result"],
      })),
};

describe.each(["atif", "otlp"])("%s", (format) => {
  it("gives every call its own result in the format's own fields", () =>
    forAll(async (run, calls) => {
      const text = exported(format, [run]);
      expect(READERS[format](JSON.parse(text))).toEqual(calls);
      const again = await readAsOthers(text);
      expect(callsOf(again)).toEqual(calls);
      const replies = eventsOf(again.events, "model-replied");
      expect(replies.flatMap((reply) => reply.calls)).toHaveLength(calls.length);
    }));

  it("gives back every event", () =>
    forAll(async (run) => {
      expect((await readBack(exported(format, [run])))[0].events).toEqual(run.events);
    }));

  it("opens a file in which 0.1.0 gave one call the result of another, with the right results", async () => {
    const file = readFileSync(new URL(`testing/0.1.0/overlapping.${format}.json`, import.meta.url), "utf8");
    const [run] = await readBack(file);
    const calls = ["Paris", "Oslo", "Lima"].map((city) => ({
      tool: "get_weather",
      args: { city },
      text: `Rain in ${city}.`,
    }));
    expect(callsOf(run)).toEqual(calls);
    expect(READERS[format](JSON.parse(exported(format, [run])))).toEqual(calls);
  });
});

it("Loopscope JSON gives back every call with its own result", () =>
  forAll(async (run, calls) => {
    expect(callsOf((await readBack(exported("loopscope", [run])))[0])).toEqual(calls);
  }));

it("Markdown and HTML show a result with its own call", () =>
  forAll((run, calls) => {
    const markdown = toMarkdown(run, { policy: LOOPS_ONLY });
    const inMarkdown = [...markdown.matchAll(/^ *(\d+) .*\n +→ Result of call (\d+)/gm)];
    const inHtml = exported("html", [run])
      .split("<tr")
      .flatMap((row) => [
        ...row.replace(/^[^>]*>|<[^>]*>/g, " ").matchAll(/^\s*(\d+) .*Result of call (\d+)/gs),
      ]);
    const fresh = calls.flatMap(({ text }) => /^Result of call (\d+)/.exec(text)?.[1] ?? []);
    for (const rows of [inMarkdown, inHtml])
      expect(rows.map(([, call, result]) => [call, result])).toEqual(fresh.map((call) => [call, call]));
  }));

it("without content, a result is read with the arguments of its own call", async () => {
  const guard = createGuard({ policy: "unguarded" });
  guard.beforeModel();
  guard.afterModel({});
  const asked = ["Paris", "Oslo"].map((city) => ({ city, ...guard.beforeTool("get_weather", { city }) }));
  for (const { call, city } of asked) guard.afterTool(call, { error: `No station in ${city}.` });
  const [run] = await readBack(
    exported("loopscope", await readBack(guard.toFile()), { withoutContent: true }),
  );
  const [paris, oslo] = run.events.filter(({ type }) => type === "tool-returned").map(({ facts }) => facts);
  expect([paris.cause === oslo.cause, paris.content === oslo.content]).toEqual([true, false]);
});
