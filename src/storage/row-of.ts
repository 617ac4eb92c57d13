import type { Run } from "../run/run.ts";
import { knownTotalsOf, uncountedCallsOf } from "../run/totals.ts";
import { addToRow, emptyRow, type RunRow } from "./run-row.ts";

/** The row of a run that is stored whole. Where its calls have no figures, the totals are those of its source. */
export function rowOf(run: Run): RunRow {
  const { events, ...header } = run;
  const row = events.reduce(addToRow, emptyRow(header));
  const { inputTokens, outputTokens, costUsd } = knownTotalsOf(run, row.totals);
  const totals = { ...row.totals, inputTokens: inputTokens ?? 0, outputTokens: outputTokens ?? 0, costUsd };
  const uncountedCalls = uncountedCallsOf(run);
  return { ...row, totals, ...(uncountedCalls > 0 && { uncountedCalls }) };
}
