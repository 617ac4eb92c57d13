import type { Policy } from "../engine/policy.ts";
import { successOf, type Run } from "../run/run.ts";
import { knownTotalsOf, uncountedCallsOf } from "../run/totals.ts";
import type { GuardVerdict } from "../run/values.ts";
import { captureAdviceFor, lacksContent } from "./content.ts";
import { itemisedUsdOf, savedUsdOf } from "./money.ts";
import { Recording } from "./recording.ts";
import { replay } from "./replay.ts";
import { testabilityOf } from "./testability.ts";
import { Timeline } from "./timeline.ts";

export type Report = ReturnType<typeof reportOn>;

/** What a policy says of one recorded run. The totals describe the whole run. */
export function reportOn(run: Run, policy: Policy) {
  const recording = Recording.of(run.events, policy);
  const replayed = replay(recording, policy, { ranUnder: run.settings?.policy });
  const { stop, refused } = replayed;
  const { tested, untested } = testabilityOf(recording, policy);
  const uncountedCalls = uncountedCallsOf(run);
  return {
    id: run.source?.id ?? run.id,
    success: successOf(run),
    ...knownTotalsOf(run),
    ...(uncountedCalls > 0 && { uncountedCalls }),
    costIsEstimate: run.source?.hasEstimatedCost ?? false,
    refused,
    tested,
    untested,
    /** Only for a run whose content is missing: how to record it. */
    ...(lacksContent(run, recording) && { captureAdvice: captureAdviceFor(run.source) }),
    ...(run.source?.unread && { unread: run.source.unread }),
    stop: stop && {
      reason: stop.reason,
      guard: stop.guard,
      toolCall: stop.toolCall,
      evidence: stop.evidence,
      loop: loopAt(stop, Timeline.of(run, policy, { recording })),
      isEstimate: stop.isEstimate,
      /** What the run went on to spend after this point. */
      savedUsd: savedUsdOf(itemisedUsdOf(run), replayed),
    },
  };
}

/** The loop as `loopscope loops` gives it. */
function loopAt(stop: GuardVerdict, timeline: Timeline) {
  const loop = timeline.loopStoppedBy(stop);
  return loop ? { kind: loop.pattern.kind, firstCall: loop.firstCall, lastCall: loop.lastCall } : null;
}
