import { expect, it } from "vitest";
import { findScenario } from "../../course/scenarios/catalogue.ts";
import { runScenario } from "../../course/scenarios/run-scenario.ts";
import { choosePreset } from "../../engine/presets.ts";
import { showLoops } from "../timeline/shown-loops.ts";
import { show } from "../timeline/shown-run.ts";
import { changeFor } from "./remedy.ts";

const play = async ({ choice, ...settings }) => show(await runScenario({ ...settings, ...choice, seed: 1 }));
const callsOf = ({ timeline }) => timeline.calls.map(({ request }) => [request.tool, request.args]);

/** A step limit stands in for the fuse, so that a run is quick. */
async function firstRun(id, target) {
  const { preset, policy } = choosePreset("unguarded");
  const settings = {
    scenario: findScenario(id),
    choice: { preset, policy: { ...policy, steps: { max: 30 } } },
  };
  const before = await play(settings);
  const remedy = showLoops(before)[0]
    .allRemedies()
    .find((one) => one.target === target);
  const changed = { ...settings, ...changeFor(remedy, settings) };
  return { before, remedy, changed, after: await play(changed) };
}

it.each([
  "endless-research",
  "stuck-repeat",
  "merry-go-round",
  "retry-storm",
  "handoff-bounce",
  "broken-record",
  "nagging-hook",
  "passing-the-buck",
])("ends %s sooner with the limit that its loop offers", async (id) => {
  const { before, remedy, changed, after } = await firstRun(id, "policy");
  expect(Object.keys(remedy.change)).toContain(after.end.guard);
  expect(after.timeline.totals.steps).toBeLessThan(before.timeline.totals.steps);
  expect(changeFor(remedy, changed)).toBeUndefined();
});

it("adds a line to the prompt once, and a simulated agent makes the same calls, as the screen says", async () => {
  const { before, remedy, changed, after } = await firstRun("stuck-repeat", "prompt");
  expect(after.run.events[0].system).toContain(remedy.line);
  expect(changeFor(remedy, changed)).toBeUndefined();
  expect(callsOf(after)).toEqual(callsOf(before));
});
