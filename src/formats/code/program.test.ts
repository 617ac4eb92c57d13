import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { afterAll, expect, it, vi } from "vitest";
import { OWN_GUARD_ALONE } from "../../course/challenge.ts";
import { FIRST_GUARD } from "../../course/first-guard.ts";
import { findScenario, SCENARIOS } from "../../course/scenarios/catalogue.ts";
import { runScenario } from "../../course/scenarios/run-scenario.ts";
import { choosePreset } from "../../engine/presets.ts";
import { terminalRecord } from "../../run/terminal-record.ts";
import { programOf } from "./program.ts";

const folder = mkdtempSync(join(tmpdir(), "loopscope-program-"));
afterAll(() => rmSync(folder, { recursive: true }));

/** Runs the program for a run, on the library's source. Returns the words of its two lines. */
async function printedFor(choice, run, ownGuard) {
  const file = join(folder, `${run.id}.mjs`);
  const program = programOf(choice, run, ownGuard);
  writeFileSync(file, program.replace('from "loopscope"', `from ${JSON.stringify(resolve("src/index.ts"))}`));
  const log = vi.spyOn(console, "log").mockImplementation(() => {});
  await import(file);
  const [here, recorded] = log.mock.calls.map((words) => words.slice(1));
  log.mockRestore();
  return { here, recorded };
}

/** The program's heading says that the library cannot end a run for these. */
const BEYOND_THE_LIBRARY = ["reflection", "permissions", "delegation", "deadline"];

it.each(SCENARIOS.flatMap(({ id }) => ["balanced", "classic"].map((preset) => [id, preset])))(
  "ends %s under %s where the Playground did",
  async (id, preset) => {
    const choice = choosePreset(preset);
    const run = await runScenario({ scenario: findScenario(id), seed: 1, ...choice });
    const { reason, guard } = terminalRecord(run);
    const { here, recorded } = await printedFor(choice, run);
    expect(recorded.slice(0, 2)).toEqual([reason, guard ?? ""]);
    const isBeyond = reason === "failed" || BEYOND_THE_LIBRARY.includes(guard);
    // Here the library keeps back more for a forced answer, as the heading also says.
    const compared = id === "context-snowball" && preset === "balanced" ? 2 : 3;
    const expected = isBeyond
      ? ["The script ended with no stop. The note at the top says why that can be.", "", ""]
      : recorded;
    expect(here.slice(0, compared)).toEqual(expected.slice(0, compared));
  },
);

it("carries the learner's guard", async () => {
  const run = await runScenario({
    scenario: findScenario("stuck-repeat"),
    seed: 1,
    ...OWN_GUARD_ALONE,
    ownGuard: FIRST_GUARD,
  });
  const { here, recorded } = await printedFor(OWN_GUARD_ALONE, run, FIRST_GUARD);
  expect(here).toEqual(["no_progress", "own", "It keeps making the same call."]);
  expect(recorded).toEqual(here);
});

it("keeps a run's text as text", async () => {
  const choice = choosePreset("balanced");
  const scenario = { ...findScenario("stuck-repeat"), request: '"); throw new Error("ran"); //\u2028`${1}`' };
  const { here } = await printedFor(choice, await runScenario({ scenario, seed: 1, ...choice }));
  expect(here[1]).toBe("duplicate");
});
