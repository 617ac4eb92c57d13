import { expect, it } from "vitest";
import { findScenario } from "../course/scenarios/catalogue.ts";
import { runScenario } from "../course/scenarios/run-scenario.ts";
import { parsePolicy } from "../engine/policy-file.ts";
import { markersOf } from "./describe.ts";
import { loopMapOf } from "./loop-map.ts";
import { spentSlicesOf } from "./spending.ts";
import { Timeline } from "./timeline.ts";

async function timelineOf(scenario, preset) {
  const choice = parsePolicy({ extends: preset });
  const { events } = await runScenario({ scenario, seed: 1, ...choice });
  return new Timeline(choice.policy).catchUp(events);
}

it("takes a second send after a lost reply for a harmful repeat", async () => {
  const timeline = await timelineOf(findScenario("lost-reply"), "unguarded");
  const { arcs, dots } = loopMapOf(timeline);
  expect(arcs).toMatchObject([{ call: 2, isIdle: true }]);
  expect(dots[1].evidence).toBe(0);
  expect(markersOf(timeline.calls[1]).map(({ text }) => text)).toEqual(["same as call 1", "sent again"]);
});

it.each(["unguarded", "balanced"])("counts no new work in a reply that loops, under %s", async (preset) => {
  const scenario = findScenario("lost-reply");
  const answer = () => "Let me check the order once more before I send it. ".repeat(40);
  const behaviour = { ...scenario.behaviour, act: () => "answer", answer };
  const labels = spentSlicesOf(await timelineOf({ ...scenario, behaviour }, preset)).map(
    ({ label }) => label,
  );
  expect(labels).toContain("Wasted in loops");
  expect(labels).not.toContain("Work");
});
