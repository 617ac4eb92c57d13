import { useEffect } from "react";
import { Link, useSearchParams } from "wouter";
import type { RunRow } from "../../storage/run-row.ts";
import { refOf } from "../../storage/runs.ts";
import { Options, Select } from "../kit/Controls.tsx";
import { Empty } from "../kit/Empty.tsx";
import { Failure } from "../kit/Text.tsx";
import { useRunList } from "../queries.ts";
import { OfferRuns } from "../runs/OfferRuns.tsx";
import { tuneWorker } from "./use-tuning.ts";
import { Workbench } from "./Workbench.tsx";

/** The ways to narrow the runs, by their name in the address. */
const FILTERS = {
  collection: { all: "All runs", of: (row: RunRow) => row.collection },
  agent: { all: "All agents", of: (row: RunRow) => row.agent },
  model: { all: "All models", of: (row: RunRow) => row.model?.name },
};

export function Tune() {
  const { data: rows, error } = useRunList();
  const [params, setParams] = useSearchParams();

  useEffect(() => tuneWorker.hold(), []);

  const filters = Object.entries(FILTERS);
  const passes = (row: RunRow, some = filters) =>
    some.every(([name, { of }]) => !params.has(name) || of(row) === params.get(name));
  const chosen = rows?.filter((row) => row.state !== "running" && passes(row)) ?? [];
  const refs = chosen.map(refOf).toSorted((a, b) => (a.id < b.id ? -1 : 1));

  if (error) return <Failure error={error} />;
  if (!rows) return null;
  if (refs.length === 0) {
    return (
      <Empty title="What should your limits be?">
        <p>
          Tune tries one policy against many runs: what it saves, and what good work it cuts.{" "}
          {rows.length > 0 ? (
            <>
              No finished run matches the filters in this link. <Link href="/tune">Tune on all runs</Link>
            </>
          ) : (
            "There are no runs here yet."
          )}
        </p>
        <OfferRuns screen="tune" addWorkload={() => tuneWorker.ask().addWorkload()} />
      </Empty>
    );
  }

  // Each filter offers what the ones before it let through, and clears the ones after it.
  const pickers = filters.map(([name, { all, of }], place) => {
    const before = filters.slice(0, place);
    const values = [
      ...new Set(rows.flatMap((row) => (passes(row, before) ? (of(row) ?? []) : []))),
    ].toSorted();
    const kept = [...params].filter(([key]) => before.some(([earlier]) => earlier === key));
    return (
      place > 0 &&
      values.length > 1 && (
        <Select
          key={name}
          aria-label={`Filter by ${name}`}
          value={params.get(name) ?? ""}
          onChange={(to) => setParams(to ? [...kept, [name, to]] : kept)}
        >
          <option value="">{all}</option>
          <Options of={values} />
        </Select>
      )
    );
  });
  return <Workbench refs={refs} pickers={pickers} />;
}
