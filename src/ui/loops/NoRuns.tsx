import { Link } from "wouter";
import { Empty } from "../kit/Empty.tsx";
import { OfferRuns } from "../runs/OfferRuns.tsx";
import { RealRunsButton } from "../runs/RealRuns.tsx";
import { loopsWorker } from "./loops-worker.ts";

export function NoRuns({ areOthers }: { areOthers: boolean }) {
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
