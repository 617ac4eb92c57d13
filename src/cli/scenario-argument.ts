import { existsSync } from "node:fs";
import { Argument } from "commander";
import { findScenario, SCENARIOS } from "../course/scenarios/catalogue.ts";
import { compileScenario } from "../course/scenarios/own/compile.ts";
import type { OwnScenario } from "../course/scenarios/own/own-scenario.ts";
import type { Scenario } from "../course/scenarios/scenario.ts";
import { importRuns } from "../formats/import/import-runs.ts";
import { LIMITS } from "../formats/import/limits.ts";
import { InputError } from "../run/input-error.ts";
import type { Run } from "../run/run.ts";
import { sourcesAt } from "./sources.ts";

const IDS = SCENARIOS.map(({ id }) => id);

export function scenarioArgument(): Argument {
  return new Argument("<scenario>", `a file from the scenario editor, or one of ${IDS.join(", ")}`);
}

/** What a file holds. Gives nothing where `given` is no path, and so names a built-in scenario. */
export async function readSource(given: string, pick: string | undefined) {
  if (IDS.includes(given) || !(/^-$|[./\\]/.test(given) || existsSync(given))) {
    if (pick !== undefined) throw new InputError("--pick goes with a file.");
    return undefined;
  }
  const { sources, problems } = await sourcesAt([given]);
  const [scenarios, runs]: [OwnScenario[], Run[]] = [[], []];
  for await (const found of importRuns(sources, LIMITS, (saved) => scenarios.push(...saved.scenarios))) {
    if ("problem" in found) problems.push(found.problem);
    if ("run" in found) runs.push(found.run);
  }
  return { scenarios, runs, problem: problems[0]?.message, files: sources.map(({ name }) => name) };
}

const MOST_CHOICES = 10;

/** `pick` is the id or title of one of them, and is needed only where there are several. */
export function pickFrom<Item extends { id: string; title: string }>(
  all: Item[],
  pick: string | undefined,
  what: string,
): Item {
  const named = all.filter(({ id, title }) => pick === undefined || pick === id || pick === title);
  if (named[0] && named.length === 1) return named[0];
  const isAmbiguous = pick !== undefined && named.length > 1;
  const offered = isAmbiguous ? named : all;
  const choices = offered.slice(0, MOST_CHOICES).map(({ id, title }) => `${id} ("${title}")`);
  const fault = isAmbiguous
    ? `Several ${what} have that title, so give --pick an id`
    : `--pick must name one of the ${what}`;
  throw new InputError(`${fault}: ${choices.join(", ")}${offered.length > MOST_CHOICES ? ", …" : "."}`);
}

export async function loadScenario(
  given: string,
  pick: string | undefined,
): Promise<{ scenario: Scenario; own?: OwnScenario; files: string[] }> {
  const source = await readSource(given, pick);
  if (!source) return { scenario: findScenario(given), files: [] };
  const { scenarios, files, problem = "Export one from the app's scenario editor." } = source;
  if (scenarios.length === 0) throw new InputError(`No scenario could be read from ${given}. ${problem}`);
  const own = pickFrom(scenarios, pick, `scenarios in ${given}`);
  return { scenario: compileScenario(own), own, files };
}
