import { LRUCache } from "lru-cache";
import { Recorder } from "../../analysis/recording.ts";
import { replay } from "../../analysis/replay.ts";
import type { Policy } from "../../engine/policy.ts";
import type { Run } from "../../run/run.ts";
import type { GuardVerdict } from "../../run/values.ts";

/**
 * A log's latest reply often changes, and then its run must be observed again from the start. That takes seconds for
 * a long run, so one with more events than this is judged only up to its latest reply.
 */
const LONG_RUN_EVENTS = 400;

interface Progress {
  policy: Policy;
  recorder: Recorder;
  /** How many of the run's events the recorder has. */
  length: number;
}

/** Judges runs from spans and logs as they grow, and gives each verdict once. */
export class Replayer {
  readonly #progress = new LRUCache<string, Progress>({ max: 20 });
  readonly #given = new LRUCache<string, true>({ max: 10_000 });

  /** `from` is the place of the first event that is new or has changed. */
  newVerdicts({ id, status, events }: Run, from: number, policy: Policy): GuardVerdict[] {
    const earlier = this.#progress.get(id);
    const holds = earlier?.policy === policy && earlier.length <= from;
    const { recorder, length } = holds ? earlier : { recorder: new Recorder(policy), length: 0 };
    const lags = status === "open" && events.length > LONG_RUN_EVENTS;
    const latestReply = lags ? events.findLastIndex(({ type }) => type === "model-requested") : -1;
    const end = latestReply < 0 ? events.length : Math.max(length, latestReply);
    for (const event of events.slice(length, end)) recorder.add(event);
    this.#progress.set(id, { policy, recorder, length: end });

    const firstNew = Math.min(from, earlier?.length ?? from);
    return replay(recorder.recording, policy).verdicts.flatMap(({ index, ...verdict }) => {
      const isStop = verdict.action === "stop";
      const key = [id, verdict.action, !isStop && [verdict.guard, verdict.toolCall]].join();
      // An edit to the policy may put the stop among the earlier events.
      if ((index < firstNew && !isStop) || this.#given.has(key)) return [];
      this.#given.set(key, true);
      return [{ ...verdict, isObserved: true }];
    });
  }
}
