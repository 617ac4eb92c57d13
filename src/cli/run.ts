import type { Command } from "commander";
import { parseBaseUrl } from "../agent/models/hosted/endpoint.ts";
import type { Model } from "../agent/ports.ts";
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
import { companyProxyFor } from "../watch/proxy/company-proxy.ts";
import { givenPriceOf, hostedSettingsOf, modelOptions, type ModelOptions } from "./model-options.ts";
import { openOutput } from "./output-file.ts";
import { print, printAside, printJson, redact } from "./output.ts";
import { loadPolicy, policyFiles, policyOption } from "./policy-option.ts";
import { foldedRows, liveRows } from "./rows.ts";
import { loadScenario, scenarioArgument } from "./scenario-argument.ts";

interface RunOptions extends ModelOptions {
  pick?: string;
  policy: string;
  seed: string;
  out?: string;
  json?: boolean;
}

/** `npx` and `timeout` can deliver one signal twice, so only a later one ends the process at once. */
const REPEATED_SIGNAL_MS = 2000;

export function define(command: Command): void {
  command
    .addArgument(scenarioArgument())
    .option("--pick <ID>", "the scenario's id or title, where the file holds several")
    .addOption(policyOption())
    .option("--seed <N>", "the simulated model's seed", "1");
  for (const option of modelOptions()) command.addOption(option);
  command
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

async function modelOf(options: ModelOptions): Promise<Model | undefined> {
  const settings = hostedSettingsOf(options);
  if (!settings) return undefined;
  const proxy = companyProxyFor(new URL(parseBaseUrl(settings.baseUrl)));
  if (proxy) {
    // Node's `fetch` ignores HTTPS_PROXY.
    const { ProxyAgent, setGlobalDispatcher } = await import("undici");
    setGlobalDispatcher(new ProxyAgent(proxy));
  }
  return (await import("../agent/models/hosted/hosted-model.ts")).hostedModel(settings);
}

/** Aborts on Ctrl-C or SIGTERM, and leaves the process alive to keep the run. */
function interruption(): AbortSignal {
  const abort = new AbortController();
  const interrupt = () => {
    abort.abort();
    setTimeout(() => process.off("SIGINT", interrupt).off("SIGTERM", interrupt), REPEATED_SIGNAL_MS).unref();
  };
  process.on("SIGINT", interrupt).on("SIGTERM", interrupt);
  return abort.signal;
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
