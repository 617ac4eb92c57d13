import { useMemo } from "react";
import { stringify } from "safe-stable-stringify";
import { Recording } from "../../analysis/recording.ts";
import { replay, type Replay } from "../../analysis/replay.ts";
import { testabilityOf } from "../../analysis/testability.ts";
import type { GuardKey, Policy } from "../../engine/policy.ts";
import { kindsOf } from "../../engine/tool-rules.ts";
import { isOutsideRun, isRunning, takeoverOf } from "../../run/run.ts";
import type { ShownRun } from "../timeline/shown-run.ts";

export interface WhatIf extends Replay {
  untested: GuardKey[];
  /** The recording ends in a failure or a cancellation, which no limit explains. */
  wasCutOff: boolean;
  /** The prompt, the seed or the model on screen is not the recording's. */
  isOtherWork?: boolean;
}

/** These change what the loop does and not how it is judged, so only a new run can show their effect. */
const LOOP_ACTIONS = ["retries", "reconcile"] as const;

/** How a finished run would have gone under the policy on screen, or `undefined` if it ran under that same policy. */
export function useWhatIf(
  shown: ShownRun | undefined,
  draft: Policy,
  isOtherWork = false,
): WhatIf | undefined {
  const whatIf = useMemo(() => {
    // A replay has no learner's guard, so it would be wrong about a run that had one.
    if (!shown || isRunning(shown.run) || shown.run.settings?.ownGuard !== undefined) return undefined;
    // The daily budget is the device's, whatever the draft says.
    const policy = { ...draft, daily: shown.choice.policy.daily };
    const isOutside = isOutsideRun(shown.run);
    if (!isOutside && stringify(policy) === stringify(shown.choice.policy)) return undefined;

    const hasSameKinds = stringify(kindsOf(policy)) === stringify(kindsOf(shown.choice.policy));
    const recording = hasSameKinds ? shown.timeline.recording : Recording.of(shown.run.events, policy);
    const changedActions = LOOP_ACTIONS.filter(
      (name) => stringify(policy[name]) !== stringify(shown.choice.policy[name]),
    );
    const replayed = replay(recording, policy, {
      ranUnder: shown.run.settings?.policy,
      from: takeoverOf(shown.run),
    });
    // A library run stores no settings to compare with. If the replay stops where the run really stopped, there is
    // nothing to report.
    const ownStop = recording.stop;
    if (
      isOutside &&
      ownStop &&
      replayed.stop?.guard === ownStop.guard &&
      replayed.stop.toolCall === ownStop.toolCall
    )
      return undefined;
    return {
      ...replayed,
      untested: [...testabilityOf(recording, policy).untested, ...(isOutside ? [] : changedActions)],
      wasCutOff: shown.end?.reason === "failed" || shown.end?.reason === "cancelled",
    };
  }, [shown, draft]);
  return useMemo(
    () => (whatIf && isOtherWork ? { ...whatIf, isEstimate: true, isOtherWork } : whatIf),
    [whatIf, isOtherWork],
  );
}
