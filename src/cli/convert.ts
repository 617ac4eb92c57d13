import { Option, type Command } from "commander";
import { EXPORT_FORMATS, startExport, type ExportFormatName } from "../formats/export/formats.ts";
import type { Saved } from "../formats/export/loopscope.ts";
import { LIMITS } from "../formats/import/limits.ts";
import { runProblem } from "../formats/import/problem.ts";
import type { PassedOver } from "../formats/import/trace-file.ts";
import { copyKeyOf } from "../trace/same-run.ts";
import { importWithProgress } from "./import-with-progress.ts";
import { openOutput } from "./output-file.ts";
import { EXIT, printPieces } from "./output.ts";
import { loadPolicy, policyFiles, policyOption } from "./policy-option.ts";
import { pathsArgument, printUnreadable } from "./read-runs.ts";
import { sourcesAt } from "./sources.ts";

interface ConvertOptions {
  to: ExportFormatName;
  out?: string;
  policy: string;
  withoutContent?: boolean;
}

export function addConvert(program: Command): void {
  const format = new Option("--to <FORMAT>", "the format to write").choices(Object.keys(EXPORT_FORMATS));
  program
    .command("convert")
    .description("write recorded runs in another format, with the guards' verdicts")
    .addArgument(pathsArgument())
    .addOption(format.makeOptionMandatory())
    .option("--out <FILE>", "write to this file, and not to standard output")
    .addOption(policyOption())
    .option("--without-content", "leave out prompts, arguments and results")
    .action(convertCommand);
}

async function convertCommand(paths: string[], options: ConvertOptions): Promise<void> {
  const { to, out, withoutContent } = options;
  const { policy } = await loadPolicy(options.policy);
  const { sources, problems } = await sourcesAt(paths);
  const write = await openOutput(out, [...sources, ...policyFiles(options.policy)]);

  async function* pieces() {
    const writer = startExport(to, { policy, withoutContent });
    const written = new Set<string>();
    const passedOver: PassedOver[] = [];
    const backups: Required<Saved>[] = [];
    for await (const found of importWithProgress(sources, LIMITS, (saved) => backups.push(saved))) {
      if (!("run" in found)) {
        if ("problem" in found) problems.push(found.problem);
        else passedOver.push(found.passedOver);
        continue;
      }
      try {
        const key = copyKeyOf(found.run);
        if (!written.has(key)) yield* writer.add(found.run);
        written.add(key);
      } catch (error) {
        problems.push(runProblem(found.file, found.run, error));
      }
    }
    printUnreadable(problems, passedOver);
    // With nothing to write, the file from an earlier conversion is kept.
    if (written.size === 0 && (to !== "loopscope" || backups.length === 0))
      throw new Error("There are no runs to convert.");
    yield writer.end(joined(backups)).text;
  }

  await (out === undefined ? printPieces : write)(pieces());
  process.exitCode = problems.length > 0 ? EXIT.unreadable : EXIT.ok;
}

function joined(backups: Required<Saved>[]): Saved {
  if (backups.length === 0) return {};
  return {
    policies: backups.flatMap(({ policies }) => policies),
    scenarios: backups.flatMap(({ scenarios }) => scenarios),
  };
}
