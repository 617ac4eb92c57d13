import { useEffect, useEffectEvent, useMemo, useState } from "react";
import type { Reserving } from "../../analysis/tune/budget-needs.ts";
import type { Policy } from "../../engine/policy.ts";
import type { ToolRules } from "../../engine/tool-rules.ts";
import { messageOf } from "../../run/words.ts";
import type { RunRef } from "../../storage/runs.ts";
import { LINGER_MS, WorkerClient } from "../kit/worker-client.ts";
import type { Sweep } from "./sweep.ts";
import type { TuneApi } from "./tune.worker.ts";

type Answer<Question extends keyof TuneApi> = Awaited<ReturnType<TuneApi[Question]>>;
export type Loaded = Answer<"load">;
export type Judged = Answer<"judge">;
export type Advice = Answer<"advise"> & Pick<Question, "sweep" | "policy" | "loss">;

export const tuneWorker = new WorkerClient<TuneApi>(
  () => new Worker(new URL("./tune.worker.ts", import.meta.url), { type: "module" }),
  LINGER_MS,
);

/** Debounces `advise`, which is slow, while a slider is moving. */
const REST_MS = 250;

interface Question {
  /** Keep the identity of these objects stable between renders, since each new one starts work in the worker. */
  refs: RunRef[];
  kinds: ToolRules;
  reserving: Reserving;
  policy: Policy;
  sweep: Sweep;
  loss: number;
  /** How many of the runs that are cut to list. */
  listed: number;
}

/** The answers for these runs. While a new one is worked out, the last stays on screen. */
export function useTuning({ refs, kinds, reserving, policy, sweep, loss, listed }: Question) {
  const ids = useMemo(() => JSON.stringify(refs.map(({ id }) => id)), [refs]);
  const [state, setState] = useState<{
    /** The runs that the answers are about. */
    ids?: string;
    loaded?: Loaded;
    /** The worker holds the runs of `loaded`, and is not loading others. */
    isLoaded?: boolean;
    judged?: Judged;
    advice?: Advice;
    share: number;
    problem?: string;
  }>({ share: 0 });
  const { loaded, isLoaded } = state;
  // The runs are loaded again only for another tool kind or reservation, and then under the policy of the moment.
  const load = useEffectEvent((signal: AbortSignal, onProgress: (share: number) => void) =>
    tuneWorker.ask({ signal, onProgress }).load(refs, policy),
  );

  useEffect(() => {
    const asking = new AbortController();
    // After a new label or tool kind the set of runs is the same, so the old results stay on screen until the new
    // ones arrive.
    const update = (news: { share: number; loaded?: Loaded }) =>
      setState((now) => ({ ...(now.ids === ids && now), ids, isLoaded: "loaded" in news, ...news }));
    load(asking.signal, (share) => update({ share }))
      .then((answer) => update({ loaded: answer, share: 1 }))
      .catch((error: unknown) => asking.signal.aborted || setState({ share: 0, problem: messageOf(error) }));
    return () => asking.abort();
  }, [ids, refs, kinds, reserving]);

  useEffect(() => {
    if (!isLoaded) return undefined;
    const asking = new AbortController();
    const worker = tuneWorker.ask({ signal: asking.signal });
    const keep = (news: { judged: Judged } | { advice: Advice } | { problem: string }) =>
      asking.signal.aborted || setState((now) => ({ ...now, ...news }));
    async function ask() {
      keep({ judged: await worker.judge(policy, listed) });
      await new Promise((rested) => setTimeout(rested, REST_MS));
      keep({ advice: { ...(await worker.advise(policy, sweep.policies, loss)), sweep, policy, loss } });
    }
    ask().catch((error: unknown) => keep({ problem: messageOf(error) }));
    return () => asking.abort();
  }, [loaded, isLoaded, policy, sweep, loss, listed]);

  const isAdviceCurrent = state.advice?.policy === policy && state.advice.loss === loss;
  return { ...state, isAdviceCurrent };
}
