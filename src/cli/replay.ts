import { readFile } from "node:fs/promises";
import type { Command } from "commander";
import { reportOn } from "../analysis/report.ts";
import { importRuns } from "../formats/import/import-runs.ts";
import { parseLabels } from "../formats/labels.ts";
import { decodeText } from "../formats/text.ts";
import { InputError } from "../trace/input-error.ts";
import { messageOf } from "../trace/words.ts";
import { EXIT, print, printError, printJson } from "./output.ts";
import { loadPolicy, policyOption } from "./policy-option.ts";
import { summaryLines, type FiledReport } from "./replay-summary.ts";
import { sourcesAt } from "./sources.ts";

interface ReplayOptions {
  policy: string;
  labels?: string;
  maxStopped?: string;
  json?: boolean;
}

export function addReplay(program: Command): void {
  program
    .command("replay")
    .description("judge recorded runs under a policy")
    .argument("<path...>", "trace files, or folders to search for .json, .jsonl, .traj and .gz files")
    .addOption(policyOption())
    .option(
      "--labels <CSV>",
      "a file with the columns id and success, which overrules the traces' own labels",
    )
    .option("--max-stopped <PERCENT>", "exit with 3 where the policy stops more of the runs than this")
    .option("--json", "print every run's verdict as JSON")
    .action(replayCommand);
}

async function replayCommand(paths: string[], options: ReplayOptions): Promise<void> {
  const maxPercent = options.maxStopped === undefined ? undefined : parsePercent(options.maxStopped);
  const { policy } = await loadPolicy(options.policy);
  const labels = options.labels === undefined ? undefined : await loadLabels(options.labels);
  const { sources, problems: unreadable } = await sourcesAt(paths);

  const runs: FiledReport[] = [];
  for await (const found of importRuns(sources)) {
    if ("problem" in found) {
      unreadable.push(found.problem);
    } else {
      const report = reportOn(found.run, policy);
      runs.push({ ...report, file: found.file, success: labels?.get(report.id) ?? report.success });
    }
  }

  if (options.json) printJson({ runs, unreadable });
  else print(...summaryLines(runs, options.policy));
  if (!options.json) for (const { file, message } of unreadable) printError(`${file}: ${message}`);
  if (labels && !runs.some(({ id }) => labels.has(id))) printError("No id in the labels is the id of a run.");

  const failure = maxPercent === undefined ? undefined : checkFailure(runs, maxPercent);
  if (failure) printError(failure);
  process.exitCode = failure ? EXIT.checkFailed : unreadable.length > 0 ? EXIT.unreadable : EXIT.ok;
}

/** A run that no guard could test has not passed, so it counts neither way. */
function checkFailure(runs: FiledReport[], maxPercent: number): string | undefined {
  const judged = runs.filter(({ stop, tested }) => stop || tested.length > 0);
  if (judged.length === 0) return "No run could be tested against --max-stopped.";
  const stopped = judged.filter(({ stop }) => stop).length;
  if (100 * stopped <= maxPercent * judged.length) return undefined;
  return `The policy stops ${stopped} of the ${judged.length} runs that could be tested, and --max-stopped allows ${maxPercent}%.`;
}

function parsePercent(text: string): number {
  const percent = Number.parseFloat(text);
  if (/^[\d.]+%?$/.test(text) && percent <= 100) return percent;
  throw new InputError(`--max-stopped must be a percentage from 0 to 100, not "${text}".`);
}

async function loadLabels(path: string): Promise<Map<string, boolean>> {
  try {
    return parseLabels(decodeText(await readFile(path)));
  } catch (error) {
    throw new InputError(`--labels ${path}: ${messageOf(error)}`);
  }
}
