import type { ReactNode } from "react";
import { placeOfStop } from "../../analysis/outcome-facts.ts";
import { guardLabel } from "../../engine/names.ts";
import { formatUsd, nameCalls } from "../../run/words.ts";
import { Badge } from "../kit/Badge.tsx";
import { Disclosure } from "../kit/Layout.tsx";
import { Hint } from "../kit/Text.tsx";
import type { WhatIf } from "./what-if.ts";

/** How the run would have gone under the limits on screen. */
export function WhatIfBanner({ whatIf, children }: { whatIf: WhatIf; children?: ReactNode }) {
  const { stop, refused, wouldContinue, wasCutOff, costUsd, isEstimate, isOtherWork, untested } = whatIf;
  const details = [
    stop?.evidence.sentence,
    !stop &&
      (wouldContinue || wasCutOff) &&
      "The recording ends here, so only a new run can show how it would go on.",
    isOtherWork &&
      "The prompt or the model has changed since this run, so a new one may go quite differently.",
    isEstimate &&
      !isOtherWork &&
      "The agent might react to a warning or a refusal, so a new run may end differently.",
    untested.length > 0 && `This run cannot test: ${untested.map(guardLabel).join(", ")}.`,
  ].filter(Boolean);
  return (
    <>
      <p role="status" aria-label="What if">
        <b>{headlineOf(whatIf)}</b>
        {stop && costUsd !== null && !untested.includes("cost") && `, at ${formatUsd(costUsd)}`}.{" "}
        {!stop && refused.length > 0 && `${nameCalls(refused)} would have been refused. `}
        {isEstimate && <Badge>estimate</Badge>}
      </p>
      {details.length > 0 && (
        <Disclosure summary="Why">
          <Hint>{details.join(" ")}</Hint>
        </Disclosure>
      )}
      {children}
    </>
  );
}

function headlineOf({ stop, refused, wouldContinue }: WhatIf): string {
  if (stop) return `With these limits it would have stopped ${placeOfStop(stop, refused)}`;
  return wouldContinue
    ? "With these limits it would have continued"
    : "These limits would not have stopped this run";
}
