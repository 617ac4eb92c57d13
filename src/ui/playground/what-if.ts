import { useMemo } from "react";
import { stringify } from "safe-stable-stringify";
import { Recording } from "../../analysis/recording.ts";
import { replay, type Replay } from "../../analysis/replay.ts";
import { untestedGuards } from "../../analysis/untested.ts";
import type { Policy, SectionName } from "../../guards/policy.ts";
import type { ShownRun } from "../timeline/shown-run.ts";

export interface WhatIf extends Replay {
  untested: SectionName[];
}

/** How a finished run would have gone under `policy`. Gives nothing where that is the policy which it had. */
export function useWhatIf(shown: ShownRun | undefined, policy: Policy): WhatIf | undefined {
  return useMemo(() => {
    if (!shown?.end || stringify(policy) === stringify(shown.choice.policy)) return undefined;
    // Observations depend on the tools' kinds and on nothing else in a policy.
    const hasSameKinds = kindsOf(policy) === kindsOf(shown.choice.policy);
    const recording = hasSameKinds ? shown.timeline.recording : Recording.of(shown.run.events, policy);
    return { ...replay(recording, policy), untested: untestedGuards(recording, policy) };
  }, [shown, policy]);
}

function kindsOf({ tools }: Policy): string {
  return stringify(Object.fromEntries(Object.entries(tools).map(([tool, { kind }]) => [tool, kind])));
}
