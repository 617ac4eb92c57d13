import { expect, it } from "vitest";
import { BLANK_TOOL } from "../../course/scenarios/own/own-scenario.ts";
import { JAVASCRIPT_TOOL } from "../../course/scenarios/own/ready-made.ts";
import { eventsOf } from "../../run/events.ts";
import { ask, inTurn, runScripted, say } from "../testing/scripted.ts";
import { toolOf } from "./own-tool.ts";

async function resultsOf(own, ...calls) {
  const script = inTurn(...calls.map((args) => ask(own.name, args)), say("Done."));
  const { events, end } = await runScripted({
    script,
    tools: [toolOf(own, {})],
    policy: { extends: "unguarded" },
  });
  expect(end.reason).toBe("completed");
  return eventsOf(events, "tool-returned").map(({ status, text }) => `${status}: ${text}`);
}
const running = (code) => ({ ...BLANK_TOOL, name: "f", code });

it("keeps a function's variables for one run, and no longer", async () => {
  const counter = running("let total = 0; async function run({ by }) { return { total: (total += by) }; }");
  expect(await resultsOf(counter, { by: 2 }, { by: 3 })).toEqual(['ok: {"total":2}', 'ok: {"total":5}']);
  expect(await resultsOf(counter, { by: 1 })).toEqual(['ok: {"total":1}']);
});

it.each([
  ["function run() {\n  while (true);\n}", /^error: .*endless loop/],
  ["function run() { try { while (true); } catch {} return 1; }", /^error: .*endless loop/],
  ["async function run() { for (;;) await 1; }", /^error: .*endless loop/],
  ["function run() { return /(a+)+$/.test('a'.repeat(60) + '!'); }", /^error: .*endless loop/],
  [
    "function run() { const all = []; for (;;) all.push('x'.repeat(1e7) + all.length); }",
    /^error: .*over 64 MB/,
  ],
  ["function run() { return run(); }", /^error: .*stack/i],
  ["function run() { return new Promise(() => {}); }", /^error: .*never comes/],
  ["function run() { return 'x'.repeat(2e6); }", /^error: .*over 1,000,000 characters/],
  ["function run() { return 'x'.repeat(30000); }", /^ok: x+\n\[Cut off: 10,000 more/],
  ["function run() {\n  throw new Error('No such order.');\n}", /^error: .*Line 2: Error: No such order/],
  ["function run() {\n\n  return (;\n}", /^error: .*Line 3: SyntaxError/],
])("answers clearly for %j, and the run goes on", async (code, result) => {
  expect(await resultsOf(running(code), {})).toEqual([expect.stringMatching(result)]);
});

it("gives the model's code nothing of the host", async () => {
  const names = [
    "fetch",
    "XMLHttpRequest",
    "WebSocket",
    "process",
    "require",
    "document",
    "localStorage",
    "indexedDB",
    "std",
    "os",
  ];
  const [found, viaConstructor, imported] = await resultsOf(
    JAVASCRIPT_TOOL,
    { code: `${JSON.stringify(names)}.filter((name) => name in globalThis)` },
    { code: "console.log.constructor('return typeof process')()" },
    { code: "import('node:fs')" },
  );
  expect([found, viaConstructor]).toEqual(["ok: []", "ok: undefined"]);
  expect(imported).toMatch(/^error: /);
});

it("lets the model's code log, and keep its variables", async () => {
  const calls = [{ code: "var n = 6; console.log('n is', n)" }, { code: "n * 7" }];
  expect(await resultsOf(JAVASCRIPT_TOOL, ...calls)).toEqual(["ok: n is 6", "ok: 42"]);
});
