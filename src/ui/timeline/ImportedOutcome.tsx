import { lacksContent, missingContentSentence } from "../../analysis/content.ts";
import { worstFirst } from "../../analysis/loops/waste.ts";
import { describeWaste, headlineOf } from "../../analysis/loops/words.ts";
import { observedOutcomeOf } from "../../analysis/outcome-facts.ts";
import { wasteIn } from "../../analysis/spending.ts";
import { successOf, type RunSource } from "../../run/run.ts";
import { uncountedCallsOf } from "../../run/totals.ts";
import { plural } from "../../run/words.ts";
import { useStoredRow } from "../queries.ts";
import { ActivityBadge } from "../runs/ActivityBadge.tsx";
import { Banner } from "./Banner.tsx";
import { Label } from "./Label.tsx";
import type { LoopsProps } from "./shown-loops.ts";
import type { ShownRun } from "./shown-run.ts";
import { WhatToChange } from "./WhatToChange.tsx";

interface ImportedOutcomeProps extends LoopsProps {
  shown: ShownRun;
  source: RunSource;
}

/** A trace does not say why its run ended, so this says whether it looped. */
export function ImportedOutcome({ shown, source, ...loopsProps }: ImportedOutcomeProps) {
  const { run, timeline } = shown;
  const row = useStoredRow(run.id);
  const [worst, ...others] = worstFirst(loopsProps.loops ?? []);
  const waste = wasteIn(run, timeline);
  const uncounted = uncountedCallsOf(run);
  const observed = observedOutcomeOf(run.events);
  const success = successOf(run);
  const hasLoops = timeline.loops.findings.length > 0;
  const badges = (
    <>
      {success !== null && <Label success={success} />} {row && <ActivityBadge row={row} />}
    </>
  );
  const sentences = [
    `${plural(timeline.totals.toolCalls, "tool call")}.`,
    worst &&
      waste &&
      `${others.length > 0 ? `Its ${others.length + 1} loops` : "The loop"} wasted ${describeWaste(waste)}.`,
    observed?.sentence,
    run.status === "open" && row?.activity?.error && `Its last model call failed: ${row.activity.error}`,
    run.status === "open" &&
      run.origin !== "watch" &&
      "No end has been recorded, so the agent may have gone on since.",
    lacksContent(run, timeline.recording) && missingContentSentence(source),
    uncounted > 0 && `The tokens leave out ${plural(uncounted, "model call")} with no count.`,
    source.unread &&
      `The figures may be too low: the import did not understand ${plural(source.unread, "part")} of this run.`,
  ];
  const headline = worst
    ? headlineOf(worst)
    : hasLoops
      ? "It went into a loop"
      : waste
        ? "No loop was found"
        : "Too little was recorded to find loops";
  return (
    <Banner aria-label="Outcome" tone={hasLoops ? "repeat" : "plain"} headline={headline} badges={badges}>
      <p>{sentences.filter(Boolean).join(" ")}</p>
      <WhatToChange shown={shown} {...loopsProps} />
    </Banner>
  );
}
