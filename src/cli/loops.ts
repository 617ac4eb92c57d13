import type { Command } from "commander";
import { summariseLoops, type LoopGroup, type LoopsSummary } from "../analysis/loops/group.ts";
import type { RunLoops } from "../analysis/loops/loop.ts";
import * as words from "../analysis/loops/words.ts";
import { patternOf } from "../engine/guards.ts";
import { plural } from "../run/words.ts";
import { FIND_LOOPS } from "./jobs/loops.ts";
import { EXIT, print, printJson } from "./output.ts";
import { priceOption } from "./price-option.ts";
import { labelsOption, pathsArgument, printUnreadable, readRuns, type ReadOptions } from "./read-runs.ts";
import { sourcesAt } from "./sources.ts";
import { withThreads } from "./threads.ts";

/** `name` is the run's id as `replay` gives it. */
type FiledRun = RunLoops & { name: string; file: string };

const SHOWN = { groups: 10, loops: 3 };

export function define(command: Command): void {
  command
    .addArgument(pathsArgument())
    .addOption(labelsOption())
    .addOption(priceOption())
    .option("--json", "print every group and its loops as JSON")
    .action(loopsCommand);
}

async function loopsCommand(paths: string[], options: ReadOptions & { json?: boolean }): Promise<void> {
  const found = await sourcesAt(paths);
  const { runs, unreadable, passedOver } = await withThreads(FIND_LOOPS, (findLoops) =>
    readRuns(found, options, async (run, { file, success }): Promise<FiledRun> => ({
      name: run.source?.id ?? run.id,
      file,
      ...(await findLoops({ run, success })),
    })),
  );
  const summary = summariseLoops(runs);

  if (options.json) printJson({ groups: summary.groups.map(groupJson), unreadable });
  else print(...summaryLines(summary));
  printUnreadable(options.json ? [] : unreadable, passedOver);
  process.exitCode = unreadable.length > 0 ? EXIT.unreadable : EXIT.ok;
}

function groupJson({ kind, tools, cause, runs, waste, remedies, members }: LoopGroup<FiledRun>) {
  return {
    kind,
    tools,
    cause,
    runs,
    wastedCalls: waste.calls,
    wastedTokens: waste.tokens,
    wastedUsd: waste.costUsd,
    remedies: remedies.map((remedy) => ({ target: remedy.target, text: words.remedyText(remedy) })),
    loops: members.map(({ run: { name, file }, loop: { firstCall, lastCall, end } }) => ({
      id: name,
      file,
      firstCall,
      lastCall,
      end,
    })),
  };
}

function summaryLines(summary: LoopsSummary<FiledRun>): string[] {
  const { groups } = summary;
  const more = groups.length - SHOWN.groups;
  return [
    `${words.summaryHeadline(summary)}.`,
    ...words.summarySentences(summary),
    ...groups.slice(0, SHOWN.groups).flatMap(groupLines),
    ...(more > 0 ? ["", `--json also lists ${plural(more, "smaller group")}.`] : []),
  ];
}

function groupLines(group: LoopGroup<FiledRun>, place: number): string[] {
  const { kind, cause, waste, remedies, members } = group;
  const more = members.length - SHOWN.loops;
  const lines = [
    `> ${cause}`,
    `${words.groupSentence(group)} Waste: ${words.describeWaste(waste)}.`,
    ...remedies.map(words.remedyLine),
    ...members
      .slice(0, SHOWN.loops)
      .map(({ run, loop }) => `- ${run.name} in ${run.file}: ${words.placeOf(loop)}`),
    ...(more > 0 ? [`- and ${plural(more, "more loop")}`] : []),
  ];
  return [
    "",
    `${place + 1}. ${patternOf(kind).label}: ${words.headlineOf(group)}`,
    ...lines.map((line) => `   ${line}`),
  ];
}
