import { existsSync } from "node:fs";
import { Argument } from "commander";
import { findScenario, SCENARIOS } from "../course/scenarios/catalogue.ts";
import { compileScenario } from "../course/scenarios/own/compile.ts";
import type { OwnScenario } from "../course/scenarios/own/own-scenario.ts";
import type { Scenario } from "../course/scenarios/scenario.ts";
import { importRuns } from "../formats/import/import-runs.ts";
import { LIMITS } from "../formats/import/limits.ts";
import { InputError } from "../run/input-error.ts";
import { sourcesAt } from "./sources.ts";

const IDS = SCENARIOS.map(({ id }) => id);

export function scenarioArgument(): Argument {
  return new Argument("<scenario>", `a file from the scenario editor, or one of ${IDS.join(", ")}`);
}

/** `pick` is the id or title of one of the scenarios in a file. */
export async function loadScenario(
  given: string,
  pick: string | undefined,
): Promise<{ scenario: Scenario; own?: OwnScenario; files: string[] }> {
  const isPath = !IDS.includes(given) && (/^-$|[./\\]/.test(given) || existsSync(given));
  if (!isPath) {
    if (pick !== undefined) throw new InputError("--pick goes with a scenario file.");
    return { scenario: findScenario(given), files: [] };
  }

  const { sources, problems } = await sourcesAt([given]);
  const all: OwnScenario[] = [];
  for await (const found of importRuns(sources, LIMITS, ({ scenarios }) => all.push(...scenarios))) {
    if ("problem" in found) problems.push(found.problem);
  }
  if (all.length === 0) {
    const cause = problems[0]?.message ?? "Export one from the app's Scenarios screen.";
    throw new InputError(`No scenario could be read from ${given}. ${cause}`);
  }

  const [own, another] = all.filter(({ id, title }) => pick === undefined || pick === id || pick === title);
  if (!own || another) {
    const choices = all.map(({ id, title }) => `${id} ("${title}")`).join(", ");
    throw new InputError(`--pick must name one of the scenarios in ${given}: ${choices}.`);
  }
  return { scenario: compileScenario(own), own, files: sources.map(({ name }) => name) };
}
