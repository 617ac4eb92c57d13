import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { parsePolicy } from "../../engine/policy-file.ts";
import { scratchFolder } from "../../watch/testing/folders.ts";
import { LivePolicy } from "./live-policy.ts";

async function loaded(text) {
  const file = join(scratchFolder(), "policy.json");
  writeFileSync(file, text);
  const live = await LivePolicy.load(file);
  return { file, live, policy: () => live.current().policy.policy };
}

it("has a daily budget only where a policy file sets one", async () => {
  expect((await LivePolicy.load("balanced")).current().policy.policy.daily).toBe(false);
  expect((await loaded('{"extends":"balanced"}')).policy().daily).toBe(false);
  expect((await loaded('\uFEFF{"daily":{"maxUsd":5}}')).policy().daily).toEqual({ maxUsd: 5 });
});

it("gives the same object until the policy changes", async () => {
  const { file, policy } = await loaded('{"steps":{"max":3}}');
  const first = policy();
  writeFileSync(file, '{ "steps": { "max": 3 } }');
  expect(policy()).toBe(first);
  writeFileSync(file, '{"steps":{"max":40}}');
  expect(policy().steps).toEqual({ max: 40 });
});

it("keeps the last good policy while the file is bad or missing, and tells of each change once", async () => {
  const { file, live, policy } = await loaded('{"steps":{"max":3}}');
  const [first, problems] = [policy(), []];
  live.on("change", ({ policyProblem }) => problems.push(policyProblem));
  for (const text of ['{"stepz":1}', undefined, '{"steps":{"max":3}}']) {
    if (text) writeFileSync(file, text);
    else rmSync(file);
    for (const again of [policy(), policy()]) expect(again).toBe(first);
  }
  expect(problems).toEqual([expect.stringContaining("stepz"), expect.stringContaining("ENOENT"), null]);
});

it("puts a policy in force by its file, which keeps its own limits in dollars", async () => {
  const { live, policy } = await loaded('{"cost":{},"daily":{"maxUsd":40}}');
  live.put(parsePolicy({ steps: { max: 7 }, daily: { maxUsd: 1 } }));
  expect([policy().steps.max, policy().daily, live.setsDollars]).toEqual([7, { maxUsd: 40 }, true]);
});
