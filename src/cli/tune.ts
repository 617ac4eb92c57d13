import type { Command } from "commander";
import { describeChange, type Change } from "../analysis/tune/changes.ts";
import { figureLine, figuresOf } from "../analysis/tune/figures.ts";
import { findingsOf } from "../analysis/tune/findings.ts";
import { recommend } from "../analysis/tune/recommend.ts";
import { reobserverOf } from "../analysis/tune/reobserve.ts";
import { sampleOf } from "../analysis/tune/sample.ts";
import { judgeAll, type Score } from "../analysis/tune/score.ts";
import { toPolicyFile, toPolicyText } from "../engine/policy-file.ts";
import type { Run } from "../run/run.ts";
import { plural } from "../run/words.ts";
import { openOutput } from "./output-file.ts";
import { EXIT, print, printJson } from "./output.ts";
import { loadPolicy, policyOption } from "./policy-option.ts";
import { priceOption } from "./price-option.ts";
import { progress } from "./progress.ts";
import { labelsOption, pathsArgument, printUnreadable, readRuns, type ReadOptions } from "./read-runs.ts";
import { sourcesAt } from "./sources.ts";
import { openSpool } from "./spool.ts";

interface TuneOptions extends ReadOptions {
  policy: string;
  out?: string;
  json?: boolean;
}

export function define(command: Command): void {
  command
    .addArgument(pathsArgument())
    .addOption(policyOption())
    .addOption(labelsOption())
    .addOption(priceOption())
    .option("--out <FILE>", "write the recommended policy file")
    .option("--json", "print the policy and its figures as JSON")
    .action(tuneCommand);
}

async function tuneCommand(paths: string[], options: TuneOptions): Promise<void> {
  const { preset, policy: base } = await loadPolicy(options.policy);
  const found = await sourcesAt(paths);
  // Tuning a policy file in place is an ordinary use, so `--out` may name it.
  const inputs = [...found.sources, ...(options.labels ? [options.labels] : [])];
  const write = await openOutput(options.out, inputs);
  // A run may have to be observed again, and a pipe cannot be read twice, so each is kept.
  const keep = openSpool();
  const { runs, unreadable, passedOver } = await readRuns(
    found,
    options,
    (run, { success }) => [sampleOf(run, base, success), keep(run)] as const,
  );
  const kept = new Map(runs);
  const samples = [...kept.keys()];
  const reobserve = reobserverOf((sample) => (kept.get(sample) as () => Run)());

  progress.show(`Fitting a policy to ${plural(samples.length, "run")}`);
  const { policy, changes, evidence, score } = await recommend(samples, base, { reobserve });
  const findings = findingsOf({ samples, policy: base, score: judgeAll(samples, base) });
  // With no runs there is no recommendation, and a policy file from an earlier one is not overwritten.
  if (samples.length > 0) await write(toPolicyText({ preset, policy }));

  if (options.json) {
    printJson({
      policy: toPolicyFile({ preset, policy }),
      ...score,
      changes,
      evidence,
      findings,
      unreadable,
      passedOver,
    });
  } else {
    const said = findings.map(({ headline, detail }) => `  ${headline} ${detail}`);
    print(
      toPolicyText({ preset, policy }),
      ...changeLines(changes, options.policy),
      ...evidence,
      "",
      ...scoreLines(score),
      ...(said.length > 0 ? ["", `Under ${options.policy}:`, ...said] : []),
    );
    printUnreadable(unreadable, passedOver);
  }
  process.exitCode = unreadable.length > 0 ? EXIT.unreadable : EXIT.ok;
}

function changeLines(changes: Change[], baseName: string): string[] {
  const lines = changes.map((change) => `  ${change.path.join(".")}: ${describeChange(change)}`);
  return lines.length > 0 ? [`Changes from ${baseName}:`, ...lines, ""] : [];
}

function scoreLines(score: Score): string[] {
  return [
    `This policy stops ${score.stopped} of ${plural(score.runs, "run")}.`,
    ...figuresOf(score).map((figure) => `  ${figureLine(figure)}`),
  ];
}
