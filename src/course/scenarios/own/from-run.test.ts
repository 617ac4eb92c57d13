import { expect, it } from "vitest";
import { virtualClock } from "../../../agent/clock.ts";
import { choosePreset } from "../../../engine/presets.ts";
import { importFiles, lines, trajectory } from "../../../formats/import/testing/files.ts";
import { SCENARIOS } from "../catalogue.ts";
import { runScenario } from "../run-scenario.ts";
import { taskOf } from "../task.ts";
import { compileScenario } from "./compile.ts";
import { scenarioFromRun } from "./from-run.ts";
import { problemsOf } from "./problems.ts";

it.each(SCENARIOS)("makes a scenario that can run from a run of $id", async (scenario) => {
  const own = scenarioFromRun(await runScenario({ scenario, seed: 1, ...choosePreset("balanced") }));
  expect(problemsOf(own)).toEqual(new Map());
  expect(own).toMatchObject({
    request: scenario.request,
    instructions: taskOf({ scenario }).agents[0].instructions,
  });
});

it("gives an imported run's results in their order, and knows none for any other call", async () => {
  const calls = [
    ["jobs.get", { id: 7 }, "running"],
    ["jobs.get", { id: 7 }, "done"],
  ];
  const { runs } = await importFiles({ "run.json": lines([trajectory("job", calls)]) });
  const [tool] = compileScenario(scenarioFromRun(runs[0])).createWorld().agents[0].tools;
  const reply = async (args) =>
    (await tool.run(args, { clock: virtualClock(), signal: new AbortController().signal })).text;

  expect(tool.spec).toMatchObject({
    name: "jobs_get",
    parameters: { properties: { id: { type: "number" } } },
  });
  expect([await reply({ id: 7 }), await reply({ id: 7 }), await reply({ id: 7 })]).toEqual([
    "running",
    "done",
    "done",
  ]);
  for (const args of [{ id: 8 }, { id: 7, verbose: true }])
    expect(await tool.run(args, {})).toMatchObject({ basis: "unknown" });
});

it("gives the one error that a tool gave whatever it was asked, with the new call's arguments", async () => {
  const calls = ["INV-1", "INV-2"].map((id) => ["get_invoice", { id }, `Error: ${id} is forbidden.`]);
  const { runs } = await importFiles({ "run.json": lines([trajectory("job", calls)]) });
  const [tool] = compileScenario(scenarioFromRun(runs[0])).createWorld().agents[0].tools;
  expect(await tool.run({ id: "INV-9" }, {})).toMatchObject({
    text: "Error: INV-9 is forbidden.",
    basis: "inferred",
  });
});
