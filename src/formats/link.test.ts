import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { findScenario } from "../course/scenarios/catalogue.ts";
import { runScenario } from "../course/scenarios/run-scenario.ts";
import { parsePolicy } from "../engine/policy-file.ts";
import { totalsOf } from "../run/totals.ts";
import { simulate } from "./export/testing/runs.ts";
import { isSameResult, parsePolicyLink, parseRunLink, toPolicyLink, toRunLink } from "./link.ts";

const run = await simulate("endless-research", { extends: "classic", steps: { max: 7 } });
const link = toRunLink(run, run.settings, "1.2.3");

it("carries all that makes the same run again", async () => {
  const { choice, release, result, ...settings } = parseRunLink(link);
  const again = await runScenario({ ...settings, ...choice });
  expect(again.events).toEqual(run.events);
  expect([release, isSameResult(again, result)]).toEqual(["1.2.3", true]);
  expect(isSameResult(await simulate("endless-research"), result)).toBe(false);
});

it("carries a prompt in any script, in characters that no chat window changes", async () => {
  const instructions = "Réponds vite. 早く 🙂 #&?/";
  const own = await runScenario({
    scenario: findScenario("stuck-repeat"),
    seed: 1,
    instructions,
    ...parsePolicy({}),
  });
  const made = toRunLink(own, own.settings, "1.2.3");
  expect(made).toMatch(/^3\.[\w-]+$/);
  expect(parseRunLink(made).instructions).toBe(instructions);
});

it("passes over the full stop of the sentence that it was pasted in", () => {
  expect(parseRunLink(`${link}.`)).toEqual(parseRunLink(link));
});

it("is refused wherever it is cut short", () => {
  for (let length = 0; length < link.length; length += 1)
    expect(() => parseRunLink(link.slice(0, length))).toThrow("This link is damaged");
});

it("says when it is from a newer version", () => {
  expect(() => parseRunLink(link.replace("3.", "4."))).toThrow("This link is version 4");
});

const fixture = (name) => readFileSync(`e2e/fixtures/0.1.0/${name}`, "utf8");
const AS_IN_0_1_0 = { textLoop: false, delegation: false, errors: { max: 3, maxPassing: 5 } };

it("reads a link of 0.1.0 with the presets of 0.1.0", () => {
  const { choice } = parseRunLink(fixture("link.txt").replace("#/shared/", ""));
  expect(choice.policy).toMatchObject({ ...AS_IN_0_1_0, steps: { max: 7 } });
});

it("shares a run that 0.1.0 stored without the guards that it lacked, while a policy file gains them", () => {
  const stored = JSON.parse(fixture("backup.json")).runs.find(({ settings }) => settings);
  expect(parseRunLink(toRunLink(stored, stored.settings, "1.2.3")).choice.policy).toMatchObject(AS_IN_0_1_0);
  expect(parsePolicy(JSON.parse(fixture("policy.json"))).policy.delegation).toEqual({ maxDepth: 5 });
});

async function givesItsRun(text) {
  const { choice, result, ...settings } = parseRunLink(text);
  return isSameResult(await runScenario({ ...settings, ...choice }), result);
}

/** Links that 0.2.0 made: each scenario, and some with other prompts. */
const RELEASED = JSON.parse(readFileSync("src/formats/testing/links-0.2.0.json", "utf8"));

it.each(Object.keys(RELEASED))("gives the run of a link of 0.2.0: %s", async (name) => {
  expect(await givesItsRun(RELEASED[name])).toBe(true);
});

it("gives the very run that 0.2.0 stored, from its link and when the run is shared now", async () => {
  const read = (name) => readFileSync(`e2e/fixtures/0.2.0/${name}`, "utf8");
  const stored = JSON.parse(read("backup.json")).runs.find(({ settings }) => settings);
  for (const text of [
    read("link.txt").replace("#/shared/", ""),
    toRunLink(stored, stored.settings, "1.2.3"),
  ]) {
    const { choice, ...settings } = parseRunLink(text);
    const { events } = await runScenario({ ...settings, ...choice });
    expect([events[0].system, totalsOf(events)]).toEqual([stored.events[0].system, totalsOf(stored.events)]);
  }
});

it("leaves the daily budget on the device", () => {
  const choice = parsePolicy({ daily: false, steps: { max: 9 } });
  expect(parsePolicyLink(toPolicyLink(choice, "1.2.3")).choice).toEqual(parsePolicy({ steps: { max: 9 } }));
});
