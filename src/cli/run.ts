import type { Command } from "commander";
import { adviceFor } from "../analysis/advice.ts";
import { endHeadline } from "../analysis/outcome-facts.ts";
import { Timeline } from "../analysis/timeline.ts";
import { runScenario } from "../course/scenarios/run-scenario.ts";
import { parseSeed } from "../course/scenarios/seed.ts";
import { toLoopscopeJson } from "../formats/export/loopscope.ts";
import { eventsOf } from "../run/events.ts";
import type { Run } from "../run/run.ts";
import { terminalRecord } from "../run/terminal-record.ts";
import { plural, summariseTotals } from "../run/words.ts";
import { interruption } from "./interruption.ts";
import { givenPriceOf, modelOf, modelOptions, type ModelOptions } from "./model-options.ts";
import { openOutput } from "./output-file.ts";
import { print, printAside, printJson, redact } from "./output.ts";
import { loadPolicy, policyFiles, policyOption } from "./policy-option.ts";
import { foldedRows, liveRows } from "./rows.ts";
import { loadScenario, scenarioArgument } from "./scenario-argument.ts";
import { accessFor, allowToolOption } from "./tool-access.ts";

interface RunOptions extends ModelOptions {
  pick?: string;
  allowTool?: string[];
  policy: string;
  seed: string;
  out?: string;
  json?: boolean;
}

export function define(command: Command): void {
  command
    .addArgument(scenarioArgument())
    .option("--pick <ID>", "the scenario's id or title, where the file holds several")
    .addOption(policyOption())
    .option("--seed <N>", "the simulated model's seed", "1");
  for (const option of modelOptions()) command.addOption(option);
  command
    .addOption(allowToolOption())
    .option("--out <FILE>", "also write the whole run as Loopscope JSON")
    .option("--json", "print the run's outcome and totals as JSON")
    .action(runCommand);
}

async function runCommand(given: string, options: RunOptions): Promise<void> {
  const { scenario, own, files } = await loadScenario(given, options.pick);
  const model = await modelOf(options);
  const plan = {
    scenario,
    seed: parseSeed(options.seed),
    model,
    access: accessFor(scenario, options.allowTool),
    simulatedPrice: model ? undefined : givenPriceOf("simulated", options),
    ...(await loadPolicy(options.policy)),
  };
  const write = await openOutput(options.out, [...files, ...policyFiles(options.policy)]);

  // A simulated run ends at once, so its rows are printed afterwards, with repeats folded.
  const onEvent = plan.model && liveRows(plan.policy, options.json ? printAside : print);
  const run = await runScenario(plan, { signal: interruption(), onEvent });

  await write(toLoopscopeJson({ runs: [redact(run)], scenarios: own && [own] }));
  if (options.json) printJson(terminalRecord(run));
  else print(...(onEvent ? [] : foldedRows(run.events, plan.policy)), "", ...outcomeLines(run));
}

function outcomeLines(run: Run): string[] {
  const record = terminalRecord(run);
  const { reason, evidence, answer, callsOverReservation } = record;
  const model = eventsOf(run.events, "leg-started")[0]?.model;
  const timeline = Timeline.of(run);
  const advice = adviceFor(run, timeline);
  const unchecked = reason === "completed" && !answer.checked ? " (unchecked)" : "";
  return [
    `${endHeadline(record, timeline)}${unchecked}. ${evidence.sentence}`,
    `${summariseTotals(record)}.`,
    `Model: ${model?.name}${model?.billed ? "" : ", nothing billed"}. ${model?.priceBasis}.`,
    ...(callsOverReservation > 0
      ? [`${plural(callsOverReservation, "call")} used more than was reserved.`]
      : []),
    ...(advice ? [`What to change: ${advice}`] : []),
    answer.kind === "none"
      ? "No answer."
      : `${answer.kind === "final" ? "Final" : "Partial"} answer: ${answer.text}`,
  ];
}
