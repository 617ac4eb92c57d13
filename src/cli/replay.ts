import type { Command } from "commander";
import { InputError } from "../run/input-error.ts";
import { plural } from "../run/words.ts";
import { REPORT } from "./jobs/report.ts";
import { EXIT, print, printError, printJson } from "./output.ts";
import { loadPolicy, policyOption } from "./policy-option.ts";
import { priceOption } from "./price-option.ts";
import { labelsOption, pathsArgument, printUnreadable, readRuns, type ReadOptions } from "./read-runs.ts";
import { summaryLines, type FiledReport } from "./replay-summary.ts";
import { sourcesAt } from "./sources.ts";
import { withThreads } from "./threads.ts";

interface ReplayOptions extends ReadOptions {
  policy: string;
  maxStopped?: string;
  json?: boolean;
}

export function define(command: Command): void {
  command
    .addArgument(pathsArgument())
    .addOption(policyOption())
    .addOption(labelsOption())
    .addOption(priceOption())
    .option(
      "--max-stopped <PERCENT>",
      "exit with 3 if the policy stops, or refuses a call in, more than this percentage of the runs",
    )
    .option("--json", "print every run's verdict as JSON")
    .action(replayCommand);
}

async function replayCommand(paths: string[], options: ReplayOptions): Promise<void> {
  const maxPercent = options.maxStopped === undefined ? undefined : parsePercent(options.maxStopped);
  const { policy } = await loadPolicy(options.policy);
  const found = await sourcesAt(paths);
  const { runs, unreadable, passedOver } = await withThreads(REPORT, (report) =>
    readRuns(found, options, async (run, about) => ({ ...(await report({ run, policy })), ...about })),
  );

  if (options.json) {
    printJson({ runs, unreadable, passedOver });
  } else {
    print(...summaryLines(runs, options.policy));
    printUnreadable(unreadable, passedOver);
  }

  const failure = maxPercent === undefined ? undefined : checkFailure(runs, maxPercent);
  if (failure) printError(failure);
  process.exitCode = failure ? EXIT.checkFailed : unreadable.length > 0 ? EXIT.unreadable : EXIT.ok;
}

/** A run that no guard could test has not passed, so it counts neither way. */
function checkFailure(runs: FiledReport[], maxPercent: number): string | undefined {
  const judged = runs.filter(({ stop, tested }) => stop || tested.length > 0);
  if (judged.length === 0) return "No run could be tested against --max-stopped.";
  // A refusal withholds a result that the run had, so it harms any run that is not known to have failed.
  const isCut = ({ stop, refused, success }: FiledReport) =>
    stop !== null || (refused.length > 0 && success !== false);
  const stopped = judged.filter(isCut).length;
  const allows = (count: number) => 100 * count <= maxPercent * judged.length;
  if (!allows(stopped))
    return `The policy stops${judged.some((run) => isCut(run) && !run.stop) ? ", or refuses a call in," : ""} ${stopped} of the ${judged.length} runs that could be tested, and --max-stopped allows ${maxPercent}%.`;
  // The parts of a trace that the import did not understand may hold the very calls that the policy would stop.
  const doubtful = judged.filter((run) => !isCut(run) && run.unread).length;
  if (allows(stopped + doubtful)) return undefined;
  return `--max-stopped cannot be confirmed, since parts of ${plural(doubtful, "run")} were not understood.`;
}

function parsePercent(text: string): number {
  const percent = Number.parseFloat(text);
  if (/^(\d+\.?\d*|\.\d+)%?$/.test(text) && percent <= 100) return percent;
  throw new InputError(`--max-stopped must be a percentage from 0 to 100, not "${text}".`);
}
