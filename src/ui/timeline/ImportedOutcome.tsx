import { lacksContent, missingContentSentence } from "../../analysis/content.ts";
import { describeWaste } from "../../analysis/loops/words.ts";
import { observedHeadline, observedOutcomeOf } from "../../analysis/outcome-facts.ts";
import { wasteIn } from "../../analysis/spending.ts";
import { successOf, type RunSource } from "../../run/run.ts";
import { titleOfRun } from "../../run/title.ts";
import { uncountedCallsOf } from "../../run/totals.ts";
import { plural } from "../../run/words.ts";
import { Badge } from "../kit/Badge.tsx";
import { useStoredRow } from "../queries.ts";
import { ActivityBadge } from "../runs/ActivityBadge.tsx";
import { Banner } from "./Banner.tsx";
import { Label } from "./Label.tsx";
import type { ShownRun } from "./shown-run.ts";

/** A trace does not say why its run ended, so this says what it holds. */
export function ImportedOutcome({
  shown: { run, timeline },
  source,
}: {
  shown: ShownRun;
  source: RunSource;
}) {
  const loops = timeline.loops.findings.length;
  const waste = wasteIn(run, timeline);
  const { steps, toolCalls } = timeline.totals;
  const uncounted = uncountedCallsOf(run);
  const observed = observedOutcomeOf(run.events);
  // A watched run is open as a rule, and its screen has less room.
  const isWatched = run.origin === "watch";
  const success = successOf(run);
  const row = useStoredRow(run.id);
  const badges = (
    <>
      {(!isWatched || success !== null) && <Label success={success} />}{" "}
      {!isWatched && <Badge>{source.format}</Badge>}{" "}
      {observed && <Badge tone="repeat">{observedHeadline(observed, timeline)}</Badge>}{" "}
      {row && <ActivityBadge row={row} />} {source.hasEstimatedCost && <Badge>cost estimated</Badge>}
    </>
  );
  return (
    <Banner
      aria-label="Outcome"
      tone={loops > 0 ? "repeat" : "plain"}
      headline={titleOfRun(run)}
      badges={badges}
    >
      <p>
        {plural(toolCalls, "tool call")} in {steps > 0 ? plural(steps, "step") : "an unknown number of steps"}
        , from {source.file}.{" "}
        {waste && loops > 0 && `${plural(loops, "loop")} wasted ${describeWaste(waste)}.`}
      </p>
      {lacksContent(run, timeline.recording) && <p>{missingContentSentence(source)}</p>}
      {uncounted > 0 && <p>The tokens leave out {plural(uncounted, "model call")} with no count.</p>}
      {source.unread && (
        <p>
          The figures may be too low: the import did not understand {plural(source.unread, "part")} of this
          run.
        </p>
      )}
      {run.status === "open" && row?.activity?.error && (
        <p>Its last model call failed: {row.activity.error}</p>
      )}
      {observed && <p>{observed.sentence}</p>}
      {run.status === "open" && !isWatched && (
        <p>No end has been recorded, so the agent may have finished or gone on since.</p>
      )}
    </Banner>
  );
}
