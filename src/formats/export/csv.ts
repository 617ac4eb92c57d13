import { stringify } from "csv-stringify/browser/esm/sync";
import { observedOutcomeOf } from "../../analysis/outcome-facts.ts";
import { wasteIn } from "../../analysis/spending.ts";
import { endOf, successOf } from "../../run/run.ts";
import { knownTotalsOf, totalsOf, uncountedCallsOf } from "../../run/totals.ts";
import { policyNameOf, type JudgedRun } from "./judged-run.ts";
import { modelsOf, oneLine } from "./summary.ts";
import type { Writer } from "./writer.ts";

const COLUMNS = `
  id title startedAt format file scenario seed model simulated success
  policy verdicts reason guard stopToolCall evidence answer refused untested
  steps modelCalls toolCalls wastedCalls inputTokens outputTokens elapsedMs
  costUsd costIsEstimate wastedUsd savedUsd uncountedCalls`
  .trim()
  .split(/\s+/);

/** The run log. Its `id` and `success` columns make it a labels file too. */
export function csvWriter(): Writer<JudgedRun> {
  let needsHeader = true;
  return {
    add(run) {
      const text = linesOf([run], needsHeader);
      needsHeader = false;
      return [text];
    },
    end: () => ({ text: linesOf([], needsHeader), extension: "csv", mediaType: "text/csv" }),
  };
}

function linesOf(runs: JudgedRun[], header: boolean): string {
  return stringify(runs.map(rowOf), {
    header,
    columns: COLUMNS,
    escape_formulas: true,
    // Some spreadsheets split at semicolons, and would find a formula after one.
    quoted_match: /;/,
    // A sum of costs has a tail of rounding error.
    cast: { boolean: String, string: oneLine, number: (value) => String(Number(value.toPrecision(14))) },
  });
}

function rowOf(judged: JudgedRun) {
  const { run, id, isReplayed, isSimulated, verdicts, stop, untested, savedUsd } = judged;
  const { settings, source } = run;
  const end = endOf(run.events);
  const observed = observedOutcomeOf(run.events);
  const totals = totalsOf(run.events);
  const known = knownTotalsOf(run, totals);
  const waste = wasteIn(run, judged.timeline());
  const withheld = verdicts.filter(
    ({ action, index }) =>
      (action === "refuse" || action === "stop") && run.events[index]?.type === "tool-requested",
  );
  return {
    id,
    title: run.title,
    startedAt: run.startedAt,
    format: source?.format,
    file: source?.file,
    scenario: settings?.scenario,
    seed: settings?.seed,
    model: modelsOf(run),
    simulated: isSimulated,
    success: successOf(run),
    policy: policyNameOf(judged),
    verdicts: isReplayed ? "replayed" : observed ? "observed" : "recorded",
    reason: end?.reason ?? stop?.reason,
    guard: end?.guard ?? stop?.guard,
    stopToolCall: stop?.toolCall,
    evidence: (end ?? stop)?.evidence.sentence,
    answer: end?.answer.kind,
    refused: isReplayed
      ? new Set(withheld.map(({ toolCall }) => toolCall)).size
      : (observed?.refused.length ?? totals.refusals),
    untested: untested.join(" "),
    steps: known.modelCalls === null ? null : totals.steps,
    ...known,
    wastedCalls: waste?.calls,
    elapsedMs: run.startedAt === null ? null : totals.elapsedMs,
    costIsEstimate: source?.hasEstimatedCost ?? false,
    wastedUsd: waste?.costUsd,
    savedUsd,
    uncountedCalls: uncountedCallsOf(run) || null,
  };
}
