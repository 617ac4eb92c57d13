import { afterEach, beforeEach, expect, it } from "vitest";
import { ask, say, scriptedModel } from "../../../agent/testing/scripted.ts";
import { BLANK_REQUEST } from "../../../agent/tools/http.ts";
import { startToolServer } from "../../../agent/tools/testing/servers.ts";
import { choosePreset } from "../../../engine/presets.ts";
import { endOf } from "../../../run/run.ts";
import { BASELINE } from "../../experiments/experiment.ts";
import { effectsOf, planOf } from "../../experiments/plan.ts";
import { startInRun } from "../../experiments/start-in-run.ts";
import { SCENARIOS } from "../catalogue.ts";
import { forkOf, forkPointsOf, resumeOf } from "../parentage.ts";
import { runScenario } from "../run-scenario.ts";
import { compileScenario } from "./compile.ts";
import { BLANK_TOOL, startScenario } from "./own-scenario.ts";

let server, own;
beforeEach(async () => {
  server = await startToolServer();
  const http = { ...BLANK_REQUEST, method: "POST", url: `${server.origin}/refunds` };
  own = {
    ...startScenario(),
    request: "Refund it.",
    tools: [{ ...BLANK_TOOL, name: "refund", kind: "auto", http }],
  };
});
afterEach(() => server.close());

const access = (isTrusted) => ({ require() {}, isTrusted: () => isTrusted, secretFor: () => "" });
const refunding = () =>
  scriptedModel(({ messages }) =>
    JSON.stringify(messages).includes("Done.") ? say("Refunded.") : ask("refund"),
  );
const run = (more) =>
  runScenario({
    scenario: compileScenario(own),
    seed: 1,
    ...choosePreset("unguarded"),
    model: refunding(),
    ...more,
  });

it("contacts no server that nobody has agreed to", async () => {
  await expect(run()).rejects.toThrow(`Nobody has agreed to let refund contact ${server.origin}.`);
  expect(server.requests).toEqual([]);
});

it("holds a call that may change things for approval under any policy, and then makes it once", async () => {
  const blocked = await run({ access: access(false) });
  expect(endOf(blocked.events).reason).toBe("blocked");
  expect(server.requests).toEqual([]);

  const parentage = resumeOf(blocked, { isApproved: true }, choosePreset("unguarded").policy);
  expect(endOf((await run({ access: access(false), parentage })).events).reason).toBe("completed");
  expect(server.requests).toHaveLength(1);
});

it("repeats no effect in a fork, or in an experiment that starts after it", async () => {
  const parent = await run({ access: access(true) });
  const fork = await run({ access: access(true), parentage: forkOf(parent, forkPointsOf(parent).at(-1)) });
  const trial = await run({
    access: access(true),
    ...planOf({ start: startInRun(parent, 1, [own]) }, BASELINE),
  });
  expect([fork, trial].map(({ events }) => endOf(events).reason)).toEqual(["completed", "completed"]);
  expect(server.requests).toHaveLength(1);
});

it("calls such a tool no more often than the experiment said", async () => {
  const design = { start: { scenario: own }, variants: [BASELINE], runsEach: 1 };
  const calls = [1, 2, 3].map((n) => ({ id: `c${n}`, tool: "refund", args: { n } }));
  await run({
    ...planOf(design, BASELINE),
    access: access(true),
    model: scriptedModel(() => ({ ...say(""), calls })),
  });
  expect(effectsOf(design)).toEqual([expect.stringContaining(`up to ${server.requests.length} times`)]);
});

it.each(SCENARIOS)("keeps the tools of $id in a copy", async (original) => {
  const copy = compileScenario(startScenario(original));
  const specsOf = (scenario) => scenario.createWorld().agents[0].tools.map(({ spec }) => spec);
  expect(copy.problem).toBeUndefined();
  expect(specsOf(copy)).toEqual(specsOf(original));
});
