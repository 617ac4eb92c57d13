import { Option, type Command } from "commander";
import { EXPORT_FORMATS, startExport, type ExportFormatName } from "../formats/export/formats.ts";
import type { Restored, Saved } from "../formats/export/loopscope.ts";
import { runProblem } from "../formats/import/problem.ts";
import { openOutput } from "./output-file.ts";
import { EXIT, printPieces, redact } from "./output.ts";
import { loadPolicy, policyFiles, policyOption } from "./policy-option.ts";
import { priceOption } from "./price-option.ts";
import { pathsArgument, printUnreadable, readRuns, type ReadOptions } from "./read-runs.ts";
import { sourcesAt } from "./sources.ts";
import { openSpool } from "./spool.ts";

interface ConvertOptions extends ReadOptions {
  to: ExportFormatName;
  out?: string;
  policy: string;
  withoutContent?: boolean;
}

export function define(command: Command): void {
  const format = new Option("--to <FORMAT>", "the format to write").choices(Object.keys(EXPORT_FORMATS));
  command
    .addArgument(pathsArgument())
    .addOption(format.makeOptionMandatory())
    .option("--out <FILE>", "write to this file, and not to standard output")
    .addOption(policyOption())
    .addOption(priceOption())
    .option("--without-content", "leave out prompts, arguments and results")
    .action(convertCommand);
}

async function convertCommand(paths: string[], options: ConvertOptions): Promise<void> {
  const { to, out, withoutContent } = options;
  const { policy } = await loadPolicy(options.policy);
  const found = await sourcesAt(paths);
  const write = await openOutput(out, [...found.sources, ...policyFiles(options.policy)]);
  // A later file may hold a longer log of a run, so nothing is written until all have been read.
  const keep = openSpool();
  const backups: Restored[] = [];
  const { runs, unreadable, passedOver } = await readRuns(
    found,
    options,
    (run, { file }) => keep({ run, file }),
    (saved) => backups.push(saved),
  );

  async function* pieces() {
    const writer = startExport(to, { policy, withoutContent });
    let written = 0;
    for (const read of runs) {
      const { run, file } = read();
      try {
        yield* writer.add(run);
        written += 1;
      } catch (error) {
        unreadable.push(runProblem(file, run, error));
      }
    }
    printUnreadable(unreadable, passedOver);
    // With nothing to write, the file from an earlier conversion is kept.
    if (written === 0 && (to !== "loopscope" || backups.length === 0))
      throw new Error("There are no runs to convert.");
    yield writer.end(redact(joined(backups))).text;
  }

  await (out === undefined ? printPieces : write)(pieces());
  process.exitCode = unreadable.length > 0 ? EXIT.unreadable : EXIT.ok;
}

function joined(backups: Restored[]): Saved {
  if (backups.length === 0) return {};
  return {
    policies: backups.flatMap(({ policies }) => policies),
    scenarios: backups.flatMap(({ scenarios }) => scenarios),
    ...(backups.some(({ experiments }) => experiments) && {
      experiments: backups.flatMap(({ experiments = [] }) => experiments),
    }),
    spending: backups.findLast(({ spending }) => spending)?.spending,
  };
}
