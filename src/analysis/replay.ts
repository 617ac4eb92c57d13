import { Judge } from "../engine/judge.ts";
import type { Policy } from "../engine/policy.ts";
import { withholds } from "../engine/verdict.ts";
import type { JsonObject } from "../run/json.ts";
import type { GuardVerdict } from "../run/values.ts";
import { Departure } from "./departure.ts";
import type { Recording } from "./recording.ts";

export interface ReplayedVerdict extends GuardVerdict {
  /** The position in the run of the event that it judges. */
  index: number;
  /** The verdict depends on something that the run did not record, so a live run might get another. */
  isEstimate: boolean;
}

export interface Replay {
  verdicts: ReplayedVerdict[];
  stop: ReplayedVerdict | null;
  /** The numbers of the calls that would not have run. */
  refused: number[];
  /** The policy lets the run go on past the end of the recording. */
  wouldContinue: boolean;
  /** The replay's ending depends on something that the run did not record. */
  isEstimate: boolean;
  /** Up to the stop, without a forced answer. */
  steps: number;
  costUsd: number | null;
}

/** These guards judge a reservation, which is worked out afresh where the run did not record one. */
const RESERVING = new Set(["cost", "tokens"]);

interface ReplayOptions {
  /** The run's own policy, for a run from 0.1.0 whose events do not hold it. */
  ranUnder?: JsonObject;
  /** The position of the first event to judge. What came before counts towards the limits, and stops nothing. */
  from?: number;
}

export function replay(
  recording: Recording,
  policy: Policy,
  { ranUnder, from = 0 }: ReplayOptions = {},
): Replay {
  const { moments, policies } = recording;
  const observations = recording.observationsUnder(policy);
  const judge = new Judge(policy);
  const departure = new Departure(
    recording,
    policy,
    policies.length > 0 || !ranUnder ? policies : [ranUnder],
  );
  const verdicts: ReplayedVerdict[] = [];
  const refused: number[] = [];
  let steps = 0;

  for (const [place, moment] of moments.entries()) {
    const seen = observations[place] ?? moment.seen;
    if (seen.type === "charge" && seen.isStep) steps += 1;
    if (moment.index < from) {
      judge.recall(seen);
      continue;
    }
    departure.approach(moment, seen, judge.meter);
    const found = judge.decide(seen);
    for (const verdict of found) {
      const isEstimate =
        departure.hasHappened ||
        (RESERVING.has(verdict.guard) && (seen !== moment.seen || verdict.evidence.isGuess === true));
      verdicts.push({ index: moment.index, isEstimate, ...verdict });
    }
    if (seen.type === "call" && withholds(found)) refused.push(seen.call);
    if (judge.stop) break;
    departure.compare(moment.verdicts, found);
  }

  const stop = verdicts.find(({ action }) => action === "stop") ?? null;
  if (!stop) departure.reach(Number.MAX_SAFE_INTEGER);
  const wasTurnedDown = verdicts.some(
    ({ action, index }) => action === "reject" && index === moments.at(-1)?.index,
  );
  // After a budget stop, the next thing would have been the recorded request. After any other stop, the next check
  // was never recorded and might stop the run at once.
  const mayStopAtOnce = recording.stop !== undefined && recording.stop.reason !== "budget_exceeded";
  return {
    verdicts,
    stop,
    refused,
    isEstimate: stop ? stop.isEstimate : departure.hasHappened || mayStopAtOnce,
    wouldContinue: !stop && (recording.stop !== undefined || wasTurnedDown),
    steps,
    costUsd: judge.meter.spent.run.costUsd,
  };
}
