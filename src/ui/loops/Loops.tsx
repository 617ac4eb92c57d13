import { useEffect, useMemo } from "react";
import { useSearchParams } from "wouter";
import { Options, Select } from "../kit/Controls.tsx";
import { Failure } from "../kit/Text.tsx";
import { useRunList } from "../queries.ts";
import { collectionPath, navigate } from "../routing.ts";
import { collectionsOf } from "../runs/run-log.ts";
import { Findings } from "./Findings.tsx";
import { loopsWorker } from "./loops-worker.ts";
import { NoRuns } from "./NoRuns.tsx";

export function Loops() {
  const { data: all, error } = useRunList();
  const [params] = useSearchParams();
  const collection = params.get("collection");
  const rows = useMemo(
    () =>
      all?.filter((row) => row.state !== "running" && (collection === null || row.collection === collection)),
    [all, collection],
  );
  useEffect(() => loopsWorker.hold(), []);

  if (error) return <Failure error={error} />;
  if (!all || !rows) return null;
  if (rows.length === 0) return <NoRuns areOthers={collection !== null && all.length > 0} />;

  const picker = (
    <Select
      aria-label="Collection"
      value={collection ?? ""}
      onChange={(to) => navigate(collectionPath("loops", to || null))}
    >
      <option value="">All runs</option>
      <Options of={collectionsOf(all)} />
    </Select>
  );
  return (
    <Findings
      key={collection}
      rows={rows}
      collection={collection}
      cause={params.get("cause")}
      picker={picker}
    />
  );
}
