import { expect, it } from "vitest";
import { DEFAULT_SWITCHES } from "../../agent/prompt.ts";
import { say, scriptedModel } from "../../agent/testing/scripted.ts";
import { choosePreset } from "../../engine/presets.ts";
import { findScenario, SCENARIOS } from "./catalogue.ts";
import { compileScenario } from "./own/compile.ts";
import { startScenario } from "./own/own-scenario.ts";
import { runScenario } from "./run-scenario.ts";

async function systemOf(choice) {
  const model = scriptedModel(() => say("Done."));
  return (await runScenario({ seed: 1, model, ...choosePreset("balanced"), ...choice })).events[0].system;
}

it("sends a user's scenario as it was written", async () => {
  const instructions = "You book tables.\n\nBe brief.";
  const scenario = compileScenario({ ...startScenario(), request: "Book one.", instructions });
  expect(await systemOf({ scenario })).toBe(instructions);
});

it("says to be thorough only in the scenario that teaches it", async () => {
  const systems = await Promise.all(SCENARIOS.map((scenario) => systemOf({ scenario })));
  expect(SCENARIOS.filter((_, place) => /thorough/.test(systems[place]))).toMatchObject([
    { id: "endless-research" },
  ]);
});

it.each([
  { request: "What is recall?" },
  { instructions: "Be brief." },
  { switches: { ...DEFAULT_SWITCHES, defineDone: true } },
])("does not say it there after the change %j", async (change) => {
  expect(await systemOf({ scenario: findScenario("endless-research"), ...change })).not.toContain("thorough");
});
