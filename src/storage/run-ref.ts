import { titleOf } from "../run/title.ts";
import { stampOf, type RunRow } from "./run-row.ts";
import { successOfRow } from "./runs.ts";

/** What `observeRuns` and `surveyRuns` need of a listed run. It is small, so that thousands can be sent to a worker. */
export interface RunRef {
  id: string;
  stamp: string;
  title: string;
  success: boolean | null;
}

export function refOf(row: RunRow): RunRef {
  return { id: row.id, stamp: stampOf(row), title: titleOf(row), success: successOfRow(row) };
}
