import type { Command } from "commander";
import { nanoid } from "nanoid";
import { wilsonInterval } from "../analysis/experiments/intervals.ts";
import {
  conclusionOf,
  resultsOf,
  shareInWords,
  verdictOf,
  type VariantResult,
} from "../analysis/experiments/results.ts";
import { runTrialOf } from "../analysis/experiments/trial.ts";
import {
  BASELINE,
  nameFor,
  nameOfVariant,
  SIMULATED_REACTS,
  withOwnNames,
  type Experiment,
  type Start,
  type Variant,
} from "../course/experiments/experiment.ts";
import { effectsOf, scenarioOf } from "../course/experiments/plan.ts";
import { prepare, runExperiment } from "../course/experiments/run-experiment.ts";
import { startInRun } from "../course/experiments/start-in-run.ts";
import { runScenario, type Plan } from "../course/scenarios/run-scenario.ts";
import { toPolicyFile } from "../engine/policy-file.ts";
import { memoryLedger } from "../engine/supervisor/ledger.ts";
import { toLoopscopeJson } from "../formats/export/loopscope.ts";
import { InputError } from "../run/input-error.ts";
import type { Run } from "../run/run.ts";
import { clip, formatPercent, formatUsd, plural } from "../run/words.ts";
import { interruption } from "./interruption.ts";
import { givenPriceOf, modelOf, modelOptions, type ModelOptions } from "./model-options.ts";
import { openOutput } from "./output-file.ts";
import { EXIT, print, printAside, printError, printJson, redact } from "./output.ts";
import { loadPolicy, policyFiles } from "./policy-option.ts";
import { progress } from "./progress.ts";
import { pickFrom, readSource } from "./scenario-argument.ts";
import { accessFor, allowToolOption } from "./tool-access.ts";

interface ExperimentOptions extends ModelOptions {
  pick?: string;
  fromCall?: string;
  runs: string;
  policy?: string;
  allowTool?: string[];
  out?: string;
  json?: boolean;
}

/** The options that each add a variant. */
const VARIANTS = {
  "--add-prompt <TEXT>": {
    does: "a variant with this added to the system prompt",
    parse: async (addPrompt: string): Promise<Variant> => {
      if (addPrompt.trim() === "") throw new InputError("--add-prompt needs some text.");
      return { name: nameOfVariant({ addPrompt }), addPrompt };
    },
  },
  "--tool-result <TOOL=TEXT>": {
    does: "a variant in which this tool gives this result",
    parse: async (given: string): Promise<Variant> => {
      const [, tool, text = ""] = /^([^=]+)=(.*)$/s.exec(given) ?? [];
      if (!tool) throw new InputError(`--tool-result must be TOOL=TEXT, not "${clip(given, 40)}".`);
      const toolResult = { tool, text };
      return { name: nameOfVariant({ toolResult }), toolResult };
    },
  },
  "--vs-policy <P>": {
    does: "a variant under this preset or policy file",
    parse: async (given: string): Promise<Variant> => ({
      name: `Policy: ${given}`,
      policy: toPolicyFile(await loadPolicy(given)),
    }),
  },
};

export function define(command: Command): void {
  const given: (() => Promise<Variant>)[] = [];
  command
    .argument("<source>", "a scenario, as for run, or a trace")
    .option("--pick <ID>", "the id or title of a scenario or run, where the file holds several")
    .option("--from-call <N>", "keep a trace's history through this call and its result")
    .option("--runs <N>", "how often to run each variant", "10")
    .option("--policy <P>", "the baseline's policy; by default no loop guards, and 12 steps");
  // The variants keep the order of the command line, which separate lists would lose.
  for (const [flags, { does, parse }] of Object.entries(VARIANTS))
    command.option(flags, `${does}; may be repeated`, (text) => given.push(() => parse(text)));
  for (const option of [...modelOptions(), allowToolOption()]) command.addOption(option);
  command
    .option("--out <FILE>", "also write the experiment and its runs, for the app to open")
    .option("--json", "print each variant's figures as JSON")
    .action(async (source: string, options: ExperimentOptions) =>
      experimentCommand(source, await Promise.all(given.map((parse) => parse())), options),
    );
}

async function experimentCommand(
  source: string,
  variants: Variant[],
  options: ExperimentOptions,
): Promise<void> {
  const { start, files } = await startOf(source, options);
  const scenario = scenarioOf(start);
  const model = await modelOf(options);
  const simulatedPrice = model ? undefined : givenPriceOf("simulated", options);
  const { name = "Simulated", temperature, effort } = model?.info ?? {};
  const experiment: Experiment = {
    version: 1,
    id: nanoid(12),
    name: nameFor(scenario.title),
    start,
    policy: options.policy === undefined ? undefined : toPolicyFile(await loadPolicy(options.policy)),
    variants: withOwnNames([BASELINE, ...variants]),
    runsEach: parseCount("--runs", options.runs, 1),
    seed: 1,
    model: { name, temperature, effort },
  };
  const prepared = await prepare(experiment, {
    modelFor: async () => model,
    access: accessFor(scenario, options.allowTool),
  });
  const write = await openOutput(options.out, [...files, ...policyFiles(options.policy ?? "balanced")]);
  const total = experiment.runsEach * experiment.variants.length;
  const { ceilingUsd } = prepared;
  const cost =
    ceilingUsd === undefined ? "Nothing is billed." : `They can cost at most ${formatUsd(ceilingUsd)}.`;
  printAside(
    [
      `${plural(total, "run")} on ${name}. ${cost}`,
      ...effectsOf(experiment),
      ...(model ? [] : [SIMULATED_REACTS]),
    ].join("\n"),
  );

  const [runs, ledger] = [[] as Run[], memoryLedger()];
  async function run(plan: Plan, signal: AbortSignal): Promise<Run> {
    const made = await runScenario({ ...plan, simulatedPrice }, { signal, ledger });
    const line = `${runs.push(made)} of ${total} runs done`;
    if (process.stderr.isTTY || !model) progress.show(line);
    else printAside(line);
    return made;
  }
  const problem = await runExperiment(prepared, { run }, interruption());

  await write(toLoopscopeJson(redact({ runs, experiments: [experiment] })));
  const results = resultsOf(
    experiment.variants.map((variant) => variant.name),
    runs.flatMap((one) => runTrialOf(one) ?? []),
  );
  if (options.json) printJson({ variants: results.map(jsonOf) });
  else print(...linesOf(results));
  if (problem) printError(`The experiment ended early. ${problem}`);
  process.exitCode = problem ? EXIT.unreadable : EXIT.ok;
}

async function startOf(
  given: string,
  { pick, fromCall }: ExperimentOptions,
): Promise<{ start: Start; files: string[] }> {
  const { scenarios = [], runs = [], files = [], problem = "" } = (await readSource(given, pick)) ?? {};
  const namesRun = runs.some(({ id, title }) => pick === id || pick === title);
  if (runs.length > 0 && (fromCall !== undefined || namesRun || scenarios.length === 0)) {
    const run = redact(pickFrom(runs, pick, `runs in ${given}`));
    return { files, start: startInRun(run, parseCount("--from-call", fromCall ?? "0", 0), scenarios) };
  }
  if ((files.length > 0 || problem) && scenarios.length === 0)
    throw new InputError(`No scenario or run could be read from ${given}. ${problem}`);
  if (fromCall !== undefined) throw new InputError("--from-call goes with a trace.");
  return {
    files,
    start: { scenario: scenarios.length > 0 ? pickFrom(scenarios, pick, `scenarios in ${given}`) : given },
  };
}

function parseCount(option: string, text: string, least: number): number {
  if (/^\d{1,5}$/.test(text) && Number(text) >= least) return Number(text);
  throw new InputError(`${option} must be a whole number from ${least} to 99999, not "${text}".`);
}

const VERDICTS = { less: "fewer-loops", more: "more-loops", unclear: "unclear" };

function jsonOf({ name, trials, failed, looped, passed, meanCostUsd, against }: VariantResult) {
  return {
    name,
    runs: trials.length,
    failed,
    looped: looped.count,
    loopedInterval: looped.of > 0 ? wilsonInterval(looped) : null,
    succeeded: passed && passed.count,
    meanCostUsd,
    verdict: against && VERDICTS[against.looped],
  };
}

function linesOf(results: VariantResult[]): string[] {
  const { headline, sentences } = conclusionOf(results);
  const lines = results.flatMap((result) => {
    const { name, looped, passed, failed, meanCostUsd, against } = result;
    const figures = [
      looped.of > 0 &&
        `looped in ${shareInWords(looped)} (95% interval ${wilsonInterval(looped).map(formatPercent).join(" to ")})`,
      passed && `passed in ${shareInWords(passed)}`,
      failed > 0 && `${failed} failed`,
      `mean cost ${formatUsd(meanCostUsd)}`,
    ];
    return ["", against ? `${name} (${verdictOf(result)})` : name, `  ${figures.filter(Boolean).join(", ")}`];
  });
  return [headline, ...sentences, ...lines];
}
