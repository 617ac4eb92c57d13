import { expect, it } from "vitest";
import { describe as lineOf, markersOf } from "../analysis/describe.ts";
import { replay } from "../analysis/replay.ts";
import { Timeline } from "../analysis/timeline.ts";
import { findScenario } from "../course/scenarios/catalogue.ts";
import { runScenario } from "../course/scenarios/run-scenario.ts";
import { parsePolicy } from "../engine/policy-file.ts";
import { eventsOf } from "../run/events.ts";
import { terminalRecord } from "../run/terminal-record.ts";

async function play(id, file = {}) {
  const choice = parsePolicy(file);
  const run = await runScenario({ scenario: findScenario(id), seed: 1, ...choice });
  const timeline = new Timeline(choice.policy).catchUp(run.events);
  const replayed = replay(timeline.recording, choice.policy);
  return { ...terminalRecord(run), events: run.events, rows: timeline.entries, replayed };
}
const marks = (row) => markersOf(row).map(({ text }) => text);

it("cuts off a reply that repeats itself, charges for what came, and takes it for no answer", async () => {
  const [cut, whole] = await Promise.all([play("broken-record"), play("broken-record", { textLoop: false })]);
  const [kept, uncut] = [cut, whole].map(({ events }) => eventsOf(events, "model-replied")[1]);
  expect(cut).toMatchObject({ guard: "textLoop", answer: { kind: "partial" } });
  expect(cut.replayed.stop).toMatchObject({ guard: "textLoop", evidence: cut.evidence });
  expect(uncut.text.startsWith(kept.text)).toBe(true);
  expect(kept.charge.usage.outputTokens).toBeLessThan(uncut.charge.usage.outputTokens / 4);
  expect(marks(cut.rows[1])).toEqual(["repeated text", "cut short"]);
});

it("tells the model of a warning that a reply with no tool call earned, though a hook speaks first", async () => {
  const { guard, events, rows } = await play("nagging-hook", { extends: "loops-only" });
  const [warned] = eventsOf(events, "guard-fired").filter(({ verdict }) => verdict.action === "warn");
  expect(guard).toBe("textLoop");
  expect(eventsOf(events, "user-said").filter(({ text }) => text === warned.verdict.told)).toHaveLength(1);
  expect(rows.filter((row) => marks(row).includes("warned"))).toHaveLength(1);
  expect(lineOf(rows[1])).toContain("Stop hook feedback");
});

it("adds a level for each sub-agent, and none for a handoff between equals", async () => {
  const handedDown = await play("passing-the-buck");
  expect(handedDown).toMatchObject({ guard: "delegation", evidence: { measured: 6, limit: 5 } });
  expect(handedDown.replayed.stop.guard).toBe("delegation");
  expect((await play("handoff-bounce")).events.filter(({ depth }) => depth)).toEqual([]);
});
