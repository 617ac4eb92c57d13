/** The stored experiments, each with its runs. */
import { useQuery } from "@tanstack/react-query";
import { useMemo } from "react";
import { counts } from "../../analysis/experiments/trial.ts";
import type { Experiment } from "../../course/experiments/experiment.ts";
import { groupBy } from "../../run/lists.ts";
import { listExperiments } from "../../storage/experiments.ts";
import type { RunRow } from "../../storage/run-row.ts";
import { useRunList } from "../queries.ts";

export interface Listed {
  id: string;
  name: string;
  /** Absent where only its runs are here, as for an experiment of 0.2.0. It can then be read, but not continued. */
  record: Experiment | undefined;
  /** Oldest first. */
  rows: RunRow[];
  /** The variant of each run that counts. */
  finished: string[];
  planned: number;
}

/** Newest first. It is `undefined` while they load. */
export function useExperiments(): { experiments: Listed[] | undefined; error: Error | null } {
  const runs = useRunList();
  const records = useQuery({ queryKey: ["experiments"], queryFn: listExperiments });
  const experiments = useMemo(
    () => runs.data && records.data && join(records.data, runs.data),
    [runs.data, records.data],
  );
  return { experiments, error: runs.error ?? records.error };
}

function join(records: Experiment[], all: RunRow[]): Listed[] {
  const rowsById = groupBy(
    all.filter(({ arm }) => arm !== undefined),
    ({ experiment, collection }) => experiment ?? collection ?? "",
  );
  const ids = new Set([...rowsById.keys(), ...records.map(({ id }) => id)]);
  return [...ids].map((id) => {
    const record = records.find((one) => one.id === id);
    const rows = rowsById.get(id)?.toReversed() ?? [];
    return {
      id,
      name: record?.name ?? rows[0]?.collection ?? "Untitled experiment",
      record,
      rows,
      finished: finishedIn(rows),
      planned: record ? record.runsEach * record.variants.length : (rows[0]?.plannedRuns ?? 0),
    };
  });
}

export function finishedIn(rows: RunRow[]): string[] {
  return rows.flatMap(({ outcome, arm = "" }) => (outcome && counts(outcome) ? [arm] : []));
}
