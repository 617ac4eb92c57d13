import { observedOutcomeOf, placeOfStop } from "../../analysis/outcome-facts.ts";
import { guardLabel } from "../../engine/names.ts";
import { isOutsideRun } from "../../run/run.ts";
import { formatUsd, nameCalls } from "../../run/words.ts";
import { Badge } from "../kit/Badge.tsx";
import { Button } from "../kit/Button.tsx";
import { Failure } from "../kit/Text.tsx";
import { useAction } from "../kit/use-action.ts";
import { Banner } from "../timeline/Banner.tsx";
import type { ShownRun } from "../timeline/shown-run.ts";
import { rerun } from "./children.ts";
import type { WhatIf } from "./what-if.ts";

export function WhatIfBanner({ whatIf, shown }: { whatIf: WhatIf; shown: ShownRun }) {
  const { run } = shown;
  const { act, error } = useAction();
  const { stop, refused, wouldContinue, wasCutOff, costUsd, isEstimate, isOtherWork, untested } = whatIf;
  // The outcome of a watched run already tells of the stop that its guards observed.
  const observed = run.origin === "watch" ? observedOutcomeOf(run.events) : undefined;
  if (stop && stop.guard === observed?.stop?.guard && stop.toolCall === observed.stop.toolCall) return null;
  return (
    <Banner
      aria-label="What if"
      tone="accent"
      headline={headlineOf(whatIf)}
      badges={isEstimate && <Badge>estimate</Badge>}
      action={
        !isOutsideRun(run) && <Button onClick={() => act(async () => rerun(shown))}>Try it for real</Button>
      }
    >
      <p>
        {stop && `${stop.evidence.sentence} `}
        {stop &&
          costUsd !== null &&
          !untested.includes("cost") &&
          `It had cost ${formatUsd(costUsd)} by then. `}
        {!stop &&
          (wouldContinue || wasCutOff) &&
          "The recording ends here, so only a new run can show how it would go on. "}
        {!stop && refused.length > 0 && `${nameCalls(refused)} would have been refused. `}
        {isOtherWork &&
          "The prompt or the model has changed since this run, so a new one may go quite differently. "}
        {isEstimate &&
          !isOtherWork &&
          "This depends on something that the run did not record, such as how the agent would react to a refusal or a reflection, so a new run may end differently. "}
        {untested.length > 0 && `Cannot be tested on this run: ${untested.map(guardLabel).join(", ")}.`}
      </p>
      <Failure error={error} />
    </Banner>
  );
}

function headlineOf({ stop, refused, wouldContinue }: WhatIf): string {
  if (!stop)
    return wouldContinue
      ? "With these limits it would have continued"
      : "No limit that can be tested stops what was recorded";
  return `With these limits it would have stopped ${placeOfStop(stop, refused)}`;
}
