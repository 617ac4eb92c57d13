import { expect, it } from "vitest";
import { OWN_GUARD_ALONE, runChallenge, tallyOf } from "../course/challenge.ts";
import { FIRST_GUARD } from "../course/first-guard.ts";
import { findScenario } from "../course/scenarios/catalogue.ts";
import { runScenario } from "../course/scenarios/run-scenario.ts";
import { choosePreset } from "../engine/presets.ts";
import { eventsOf } from "../run/events.ts";
import { terminalRecord } from "../run/terminal-record.ts";

const runWith = (ownGuard, id = "stuck-repeat", choice = OWN_GUARD_ALONE) =>
  runScenario({ scenario: findScenario(id), seed: 1, ...choice, ownGuard });

async function tally(entry) {
  const standings = [];
  for await (const standing of runChallenge(entry)) standings.push(standing);
  const { runaways, good, costUsd } = tallyOf(standings);
  return { missed: runaways.wrong.map(({ id }) => id), harmed: good.wrong.map(({ id }) => id), costUsd };
}

it("refuses and stops like any guard, and tells the model why", async () => {
  const run = await runWith(FIRST_GUARD);
  expect(terminalRecord(run)).toMatchObject({ reason: "no_progress", guard: "own", toolCalls: 4 });
  expect(eventsOf(run.events, "tool-returned")[1]).toMatchObject({
    status: "refused",
    text: "Not run. You already asked that.",
  });
});

it("is shown each earlier call with its result", async () => {
  const run = await runWith(
    "const guard = ({ call, earlier }) => call.number === 2 && { stop: JSON.stringify(earlier) }",
  );
  const [{ text }] = eventsOf(run.events, "tool-returned");
  expect(JSON.parse(terminalRecord(run).evidence.sentence)).toEqual([
    { number: 1, tool: "search", args: { query: "refund policy" }, status: "ok", result: text },
  ]);
});

it.each([
  ["function guard() {\n  return {;\n}", /Line 2: SyntaxError/],
  ["function other() {}", /must define a function named guard/],
])("starts no run with %j", (code, message) => expect(runWith(code)).rejects.toThrow(message));

it.each([
  ["throw new Error('Oh')", /Line 3: Error: Oh/],
  ["call.nothing.here", /Line 3: TypeError/],
  ["while (true) { call.number++; }", /Line 3: .*endless loop/],
  ["if (call) for (;;); else do {} while (false)", /Line 3: .*endless loop/],
  ["fetch('http://127.0.0.1')", /Line 3: .*'fetch' is not defined/],
  ["return true", /It returned true\. Return nothing/],
])("keeps the run where it does %s", async (line, message) => {
  const code = `function guard({ call }) {\n  if (call.number < 2) return;\n  ${line}\n}`;
  const record = terminalRecord(await runWith(code, "good-research", choosePreset("balanced")));
  expect(record).toMatchObject({ reason: "failed", guard: "own", toolCalls: 2, answer: { kind: "none" } });
  expect(record.evidence.sentence).toMatch(message);
});

const BETTER = `function guard({ call, earlier }) {
  const key = (one) => one.tool + JSON.stringify(one.args);
  const same = earlier.filter((one) => key(one) === key(call));
  const unchanged = same.filter((one) => one.result === same.at(-1).result);
  if (unchanged.length >= (/running|queued/.test(same.at(-1)?.result) ? 12 : 2)) return { stop: "Same call, same result." };
  if (earlier.slice(-4).filter((one) => one.status === "error").length === 4) return { stop: "Four errors in a row." };
  if (earlier.reduce((sum, one) => sum + one.result.length, 0) > 60000) return { stop: "It has read too much." };
  if (earlier.length >= 18) return { stop: "Too many calls." };
}`;

it("starts with faults to find, and can beat the classic preset", async () => {
  const first = await tally({ choice: OWN_GUARD_ALONE, ownGuard: FIRST_GUARD });
  expect(first.harmed).toContain("slow-job");
  expect(first.missed).toContain("merry-go-round");

  const [better, classic] = [
    await tally({ choice: OWN_GUARD_ALONE, ownGuard: BETTER }),
    await tally({ choice: choosePreset("classic") }),
  ];
  expect(better.harmed).toEqual([]);
  expect(classic.harmed).not.toEqual([]);
  expect(better.missed.length).toBeLessThanOrEqual(classic.missed.length);
  expect(better.costUsd).toBeLessThan(classic.costUsd);
});
