import { expect, it } from "vitest";
import { parsePolicy } from "../guards/policy-file.ts";
import { runScenario } from "../scenarios/run-scenario.ts";
import { simulate } from "./export/testing/runs.ts";
import { parsePolicyLink, parseRunLink, resultOf, toPolicyLink, toRunLink } from "./link.ts";

const run = await simulate("endless-research", { extends: "classic", steps: { max: 7 } });
const link = toRunLink(run, run.settings, "1.2.3");

it("carries all that makes the same run again", async () => {
  const { choice, release, result, ...settings } = parseRunLink(link);
  const again = await runScenario({ ...settings, ...choice });
  expect(again.events).toEqual(run.events);
  expect([release, result]).toEqual(["1.2.3", resultOf(again)]);
});

it("carries a prompt in any script, in characters that no chat window changes", () => {
  const instructions = "Réponds vite. 早く 🙂 #&?/";
  const made = toRunLink(run, { ...run.settings, instructions }, "1.2.3");
  expect(made).toMatch(/^1\.[\w-]+$/);
  expect(parseRunLink(made).instructions).toBe(instructions);
});

it("passes over the full stop of the sentence that it was pasted in", () => {
  expect(parseRunLink(`${link}.`).result).toBe(resultOf(run));
});

it("is refused wherever it is cut short", () => {
  for (let length = 0; length < link.length; length += 1)
    expect(() => parseRunLink(link.slice(0, length))).toThrow("This link is damaged");
});

it("says when it is from a newer version", () => {
  expect(() => parseRunLink(link.replace("1.", "2."))).toThrow("This link is version 2");
});

it("leaves the daily budget on the device", () => {
  const choice = parsePolicy({ daily: false, steps: { max: 9 } });
  expect(parsePolicyLink(toPolicyLink(choice, "1.2.3")).choice).toEqual(parsePolicy({ steps: { max: 9 } }));
});
