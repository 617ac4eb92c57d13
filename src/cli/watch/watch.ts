import { realpathSync, statSync } from "node:fs";
import { relative } from "node:path";
import type { Command } from "commander";
import { InputError } from "../../run/input-error.ts";
import { messageOf } from "../../run/words.ts";
import { FileJournal } from "../../watch/journal/journal.ts";
import { OutFolder } from "../../watch/journal/out-folder.ts";
import { isLoopback } from "../../watch/server/access.ts";
import { startWatch } from "../../watch/watch.ts";
import { filesIn } from "../app-server.ts";
import { APP_FOLDER, hostOption, listen, portOption, type Address } from "../listen.ts";
import { print, printAside, printError } from "../output.ts";
import { policyOption } from "../policy-option.ts";
import { parsePrices, parseUsd, priceOption } from "../price-option.ts";
import { collect } from "../repeated-option.ts";
import { interrupted, runChild } from "./child.ts";
import { codexIn } from "./codex.ts";
import { environmentFor, isOnlyForAzure, upstreamsOf } from "./environment.ts";
import { howToLook, introLines, policyLines } from "./intro.ts";
import { LivePolicy } from "./live-policy.ts";
import { Narrator } from "./narrator.ts";
import { SharedTerminal } from "./shared-terminal.ts";

const POLICY_CHECK_MS = 500;

interface WatchOptions extends Address {
  policy: string;
  enforce?: boolean;
  budget?: string;
  price?: string[];
  out: string;
  follow?: string[];
  openaiUrl?: string;
  anthropicUrl?: string;
  azureUrl?: string;
}

export function define(command: Command): void {
  command
    .usage("[options] [-- COMMAND...]")
    .argument("[command...]", "a command to run with Loopscope's addresses in its environment")
    .passThroughOptions()
    .addOption(portOption())
    .addOption(hostOption())
    .addOption(policyOption().default("loops-only"))
    .option("--enforce", "stop runs at the policy's limits; without this they are only observed")
    .option("--budget <USD>", "the most that all calls together may cost; it acts with or without --enforce")
    .addOption(priceOption())
    .option("--out <DIR>", "the folder to write runs to", "loopscope-runs")
    .option("--follow <DIR>", "a folder of logs to follow; may be repeated", collect)
    .option("--openai-url <URL>", "the base URL to forward OpenAI requests to, including /v1")
    .option("--anthropic-url <URL>", "the base URL to forward Anthropic requests to")
    .option("--azure-url <URL>", "the endpoint to forward Azure OpenAI requests to")
    .action(watchCommand);
}

async function watchCommand(command: string[], options: WatchOptions): Promise<void> {
  const [program] = command;
  // A command keeps standard output to itself.
  const say = program === undefined ? print : printAside;
  const terminal = new SharedTerminal(printError);
  const announce = program === undefined ? print : terminal.say;
  const report = (problem: string) =>
    (program === undefined ? printError : terminal.say)(problem.replace(/\s+/g, " "));
  const codex = codexIn(command, process.env);
  const flags = {
    openai: options.openaiUrl ?? codex?.upstream,
    anthropic: options.anthropicUrl,
    azure: options.azureUrl,
  };
  const upstreams = upstreamsOf(flags, program === undefined ? {} : process.env);
  refuseOwnAddress(Object.values(upstreams), options);
  const following = (options.follow ?? []).map(folderToFollow);
  const prices = parsePrices(options.price);
  const budgetUsd = options.budget === undefined ? undefined : parseUsd("--budget", options.budget);
  const policy = await LivePolicy.load(options.policy);
  const out = openOut(options.out, following, report);

  const journal = new FileJournal(out);
  const narrator = new Narrator(() => policy.current().policy.policy, announce);
  journal.on("recorded", (step) => {
    try {
      narrator.add(step);
    } catch (error) {
      report(`The run ${step.header.id} was recorded, but cannot be judged. ${messageOf(error)}`);
    }
  });
  const watch = await startWatch({
    host: options.host,
    listen: (server) => listen(server, options),
    mode: options.enforce ? "enforce" : "observe",
    policy: () => policy.current(),
    needsPrices: () => policy.setsDollars,
    putPolicy: policy.isFile ? (choice) => policy.put(choice) : undefined,
    prices,
    budgetUsd,
    command: program ?? null,
    app: filesIn(APP_FOLDER),
    upstreams,
    following,
    out,
    journal,
    report,
  });
  policy.on("change", ({ policy: inForce, policyProblem }) => {
    if (policyProblem === null) announce(policyLines(inForce).join("\n"));
    else report(`The last good policy stays in force. ${policyProblem}`);
    watch.noteStatus();
  });
  const checking = setInterval(() => policy.current(), POLICY_CHECK_MS);

  const status = watch.status();
  const ended = program === undefined ? interrupted() : undefined;
  say(introLines(watch.link, status).join("\n"));
  if (program !== undefined && isOnlyForAzure(flags, process.env))
    say(
      "OPENAI_BASE_URL is left unset for Azure's client. To watch calls to OpenAI itself too, add --openai-url.",
    );
  if (program === undefined) await ended;
  else
    process.exitCode = await runChild(
      codex?.pointedAt(status.addresses.openai) ?? command,
      environmentFor(status.addresses, process.env, flags),
    );

  clearInterval(checking);
  await watch.close();
  terminal.flush();
  const last = program === undefined ? print : printError;
  last(narrator.summary());
  if (narrator.hasSeenRuns) last(howToLook(options.out));
}

/**
 * A shell that was set up for an earlier `watch` has OPENAI_BASE_URL pointing here, so the proxy would forward each
 * request to itself.
 */
function refuseOwnAddress(upstreams: URL[], { host, port }: Address): void {
  const own = upstreams.find(
    (url) => url.port === port && (isLoopback(url.hostname) || url.hostname === host),
  );
  if (own)
    throw new InputError(
      `${own.origin} is Loopscope's own address, so it cannot be the upstream. Name the provider with --openai-url, --anthropic-url or --azure-url.`,
    );
}

function folderToFollow(path: string): string {
  if (!statSync(path, { throwIfNoEntry: false })?.isDirectory())
    throw new InputError(`--follow must be a folder that exists, and ${path} is not.`);
  return realpathSync(path);
}

function openOut(path: string, following: string[], report: (problem: string) => void): OutFolder {
  let out: OutFolder;
  try {
    out = new OutFolder(path, report);
  } catch (error) {
    throw new InputError(`--out must be a folder that can be written. ${messageOf(error)}`);
  }
  if (following.some((folder) => !relative(out.path, folder).startsWith("..")))
    throw new InputError("--follow cannot be the --out folder, or one inside it. Choose another --out.");
  return out;
}
