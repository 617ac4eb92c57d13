import { readFile } from "node:fs/promises";
import { setImmediate } from "node:timers/promises";
import { Argument, Option } from "commander";
import { runProblem, type Problem } from "../formats/import/problem.ts";
import { passedOverLines, type PassedOver } from "../formats/import/trace-file.ts";
import { parseLabels, type LabelOf } from "../formats/labels.ts";
import { decodeText } from "../formats/text.ts";
import { InputError } from "../trace/input-error.ts";
import { successOf, type Run } from "../trace/run.ts";
import { copyKeyOf } from "../trace/same-run.ts";
import { messageOf } from "../trace/words.ts";
import { importWithProgress } from "./import-with-progress.ts";
import { printError } from "./output.ts";
import type { FoundSources } from "./sources.ts";

export function pathsArgument(): Argument {
  return new Argument("<path...>", "trace files, folders to search for them, or - for standard input");
}

export function labelsOption(): Option {
  return new Option(
    "--labels <CSV>",
    "a file with the columns id and success, which overrules the traces' own labels",
  );
}

type Digested<Kept> = { kept: Kept } | { problem: Problem };

/** Reads the runs one at a time, each once, and keeps only what `digest` makes of each. It reads on while that works. */
export async function readRuns<Kept>(
  { sources, problems }: FoundSources,
  labelsPath: string | undefined,
  digest: (run: Run, about: { file: string; success: boolean | null }) => Kept | Promise<Kept>,
): Promise<{ runs: Kept[]; unreadable: Problem[]; passedOver: PassedOver[] }> {
  const labelOf = labelsPath === undefined ? undefined : await loadLabels(labelsPath);
  const unreadable = [...problems];
  const passedOver: PassedOver[] = [];
  const runs = new Map<string, { digested: Promise<Digested<Kept>>; success: boolean | null }>();
  let hasMatched = false;

  async function digestOrExplain(run: Run, file: string, success: boolean | null): Promise<Digested<Kept>> {
    try {
      return { kept: await digest(run, { file, success }) };
    } catch (error) {
      return { problem: runProblem(file, run, error) };
    }
  }

  for await (const found of importWithProgress(sources)) {
    if (!("run" in found)) {
      if ("problem" in found) unreadable.push(found.problem);
      else passedOver.push(found.passedOver);
      continue;
    }
    const { run, file } = found;
    const key = copyKeyOf(run);
    const earlier = runs.get(key);
    const label = earlier ? undefined : labelOf?.(run);
    hasMatched ||= label !== undefined;
    const success = label ?? successOf(run);
    // As in the app, a second copy counts only for a label that the first one lacks.
    if (earlier && (earlier.success !== null || success === null)) continue;
    runs.set(key, { digested: digestOrExplain(run, file, success), success });
    // Other threads' answers come in only between tasks.
    await setImmediate();
  }
  if (labelOf && !hasMatched) printError("No id in the labels is the id of a run.");
  const kept: Kept[] = [];
  for (const { digested } of runs.values()) {
    const one = await digested;
    if ("kept" in one) kept.push(one.kept);
    else unreadable.push(one.problem);
  }
  return { runs: kept, unreadable, passedOver };
}

export function printUnreadable(problems: Problem[], passedOver: PassedOver[]): void {
  for (const line of passedOverLines(passedOver)) printError(line);
  for (const { file, message } of problems) printError(`${file}: ${message}`);
}

async function loadLabels(path: string): Promise<LabelOf> {
  try {
    return parseLabels(decodeText(await readFile(path)));
  } catch (error) {
    throw new InputError(`--labels ${path}: ${messageOf(error)}`);
  }
}
