import { expect, it } from "vitest";
import { changesOf, parsePolicy, parsePolicyText, toPolicyFile } from "./policy-file.ts";
import { PRESET_NAMES, PRESETS } from "./presets.ts";

const FILE = {
  extends: "balanced",
  steps: { max: 40 },
  cost: { maxUsd: 0.5, check: "before" },
  reflection: false,
  tools: { get_job: { kind: "poll" }, search: { maxCalls: 8 } },
};

it("lays a file's settings over its preset", () => {
  expect(parsePolicy(FILE).policy).toEqual({
    ...PRESETS.balanced,
    steps: { max: 40 },
    cost: { maxUsd: 0.5, check: "before", per: "run" },
    reflection: false,
    tools: FILE.tools,
  });
});

it("fills in a guard that the preset has off", () => {
  expect(
    parsePolicy({ extends: "unguarded", duplicate: { strikes: 2 }, sendOnce: true }).policy,
  ).toMatchObject({
    duplicate: { strikes: 2, window: 20 },
    sendOnce: {},
    steps: false,
  });
});

it("lists what differs from the preset", () => {
  expect(changesOf(parsePolicy(FILE))).toEqual({
    "steps.max": 40,
    "cost.maxUsd": 0.5,
    reflection: false,
    "tools.get_job.kind": "poll",
    "tools.search.maxCalls": 8,
  });
});

it.each(PRESET_NAMES)("writes a file that reads back the same over %s", (preset) => {
  const choice = parsePolicy({ ...FILE, extends: preset, cycle: true });
  expect(parsePolicy(toPolicyFile(choice))).toEqual(choice);
});

it.each([
  ['{"steps":{"max":0}}', "steps.max must be a whole number of 1 or more, not 0."],
  ['{"steps":40}', 'steps must be false, or settings such as {"max":25}, not 40.'],
  ['{"cost":{"maxUsd":"1"}}', 'cost.maxUsd must be a number above 0, not "1".'],
  ['{"cost":{"check":"later"}}', 'cost.check must be one of "before", "after", not "later".'],
  ['{"similar":{"threshold":60}}', "similar.threshold must be a number from 0 to 1, not 60."],
  ['{"cost":{"max":1}}', "cost.max is not a setting. Allowed here: maxUsd, check, per."],
  ['{"stepz":false}', "stepz is not a setting. Allowed here: version, extends, completion"],
  ['{"tools":{"a":{"kind":"get"}}}', 'tools.a.kind must be one of "read", "poll"'],
  ['{"extends":"strict"}', "extends must be one of unguarded, classic"],
  ['{"version":2}', "This policy is version 2"],
  ["[]", "A policy must be an object"],
  ["{steps", "not valid JSON"],
])("names what is wrong with %s", (text, message) => {
  expect(() => parsePolicyText(text)).toThrow(message);
});
