import { useEffect, useMemo } from "react";
import { Link, useSearchParams } from "wouter";
import { Empty } from "../kit/Empty.tsx";
import { Failure } from "../kit/Text.tsx";
import { useRunList } from "../queries.ts";
import { OfferRuns } from "../runs/OfferRuns.tsx";
import { RealRunsButton } from "../runs/RealRuns.tsx";
import { Findings } from "./Findings.tsx";
import { loopsWorker } from "./loops-worker.ts";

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

  return <Findings key={collection} rows={rows} collection={collection} cause={params.get("cause")} />;
}

function NoRuns({ areOthers }: { areOthers: boolean }) {
  return (
    <Empty title="Where do your agents go round?">
      <p>
        Loops groups the wasted calls of many runs by their cause, and says what to change.{" "}
        {areOthers ? (
          <>
            No finished run matches the filters in this link.{" "}
            <Link href="/loops">See the loops of all runs</Link>
          </>
        ) : (
          "There are no runs here yet."
        )}
      </p>
      <OfferRuns screen="loops" addWorkload={() => loopsWorker.ask().addWorkload()}>
        <RealRunsButton screen="loops" />
      </OfferRuns>
    </Empty>
  );
}
