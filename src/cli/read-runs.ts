import { readFile } from "node:fs/promises";
import { setImmediate } from "node:timers/promises";
import { Argument, Option } from "commander";
import type { Restored } from "../formats/export/loopscope.ts";
import { LIMITS } from "../formats/import/limits.ts";
import { runProblem, type Problem } from "../formats/import/problem.ts";
import { passedOverLines, type PassedOver } from "../formats/import/trace-file.ts";
import { parseLabels, type LabelOf } from "../formats/labels.ts";
import { decodeText } from "../formats/text.ts";
import { InputError } from "../run/input-error.ts";
import { atOwnPrices } from "../run/prices/own-prices.ts";
import { successOf, type Run } from "../run/run.ts";
import { copyKeyOf, isStartOf, outlineOf, type RunOutline } from "../run/same-run.ts";
import { messageOf } from "../run/words.ts";
import { importWithProgress } from "./import-with-progress.ts";
import { printError, redact } from "./output.ts";
import { parsePrices } from "./price-option.ts";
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

export interface ReadOptions {
  labels?: string;
  price?: string[];
}

type Digested<Kept> = { kept: Kept } | { problem: Problem };

interface Entry<Kept> {
  outline: RunOutline;
  length: number;
  success: boolean | null;
  digested: Promise<Digested<Kept>>;
}

/**
 * Reads the runs one at a time, without their secrets, and keeps only what `digest` makes of each. As in the app, copies
 * of a run count once, and a log that has grown replaces its shorter self.
 */
export async function readRuns<Kept>(
  { sources, problems }: FoundSources,
  { labels: labelsPath, price }: ReadOptions,
  digest: (run: Run, about: { file: string; success: boolean | null }) => Kept | Promise<Kept>,
  onSaved?: (saved: Restored) => void,
): Promise<{ runs: Kept[]; unreadable: Problem[]; passedOver: PassedOver[] }> {
  const labelOf = labelsPath === undefined ? undefined : await loadLabels(labelsPath);
  const prices = parsePrices(price);
  let hasPriced = false;
  const unreadable = [...problems];
  const passedOver: PassedOver[] = [];
  const runs: Entry<Kept>[] = [];
  const byLineage = new Map<string, Entry<Kept>[]>();
  const byCopyKey = new Map<string, Entry<Kept>>();
  let hasMatched = false;

  async function digestOrExplain(run: Run, file: string, success: boolean | null): Promise<Digested<Kept>> {
    try {
      const priced = await atOwnPrices(run, prices);
      hasPriced ||= priced !== run;
      return { kept: await digest(redact(priced), { file, success }) };
    } catch (error) {
      return { problem: runProblem(file, run, error) };
    }
  }

  for await (const found of importWithProgress(sources, LIMITS, onSaved)) {
    if (!("run" in found)) {
      if ("problem" in found) unreadable.push(found.problem);
      else passedOver.push(found.passedOver);
      continue;
    }
    const { run, file } = found;
    const [key, outline, { length }] = [copyKeyOf(run), outlineOf(run), run.events];
    const relatives = byLineage.get(outline.lineage) ?? [];
    const copy = byCopyKey.get(key);
    const shorter = copy
      ? undefined
      : relatives.find((one) => one.length <= length && isStartOf(one.outline, outline));
    if (!copy && !shorter && relatives.some((one) => isStartOf(outline, one.outline))) continue;

    const earlier = copy ?? shorter;
    const label = copy ? undefined : labelOf?.(run);
    hasMatched ||= label !== undefined;
    const success = label ?? successOf(run) ?? earlier?.success ?? null;
    // A second copy counts only for a label that the first one lacks.
    if (copy && (copy.success !== null || success === null || copy.length > length)) continue;
    const entry = Object.assign(earlier ?? {}, {
      outline,
      length,
      success,
      digested: digestOrExplain(run, file, success),
    });
    byCopyKey.set(key, entry);
    if (!earlier) {
      runs.push(entry);
      relatives.push(entry);
      byLineage.set(outline.lineage, relatives);
    }
    // Other threads' answers come in only between tasks.
    await setImmediate();
  }
  if (labelOf && !hasMatched) printError("No id in the labels is the id of a run.");
  if (price && !hasPriced)
    printError("--price changes no cost. Check that it names the model as the traces do.");
  const kept: Kept[] = [];
  for (const { digested } of runs) {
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
