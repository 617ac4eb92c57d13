import { proxy } from "comlink";
import { useEffect, useEffectEvent, useMemo, useState } from "react";
import type { Reserving } from "../../analysis/tune/budget-needs.ts";
import type { Policy } from "../../engine/policy.ts";
import type { ToolRules } from "../../engine/tool-rules.ts";
import { messageOf } from "../../run/words.ts";
import type { RunRef } from "../../storage/run-ref.ts";
import { lingeringWorker } from "../kit/lingering-worker.ts";
import type { Sweep } from "./sweep.ts";
import type { TuneWorker } from "./tune.worker.ts";

type Answer<Question extends keyof TuneWorker> = NonNullable<Awaited<ReturnType<TuneWorker[Question]>>>;
export type Loaded = Answer<"load">;
export type Judged = Answer<"judge">;
export type Advice = Answer<"advise"> & Pick<Question, "sweep" | "policy" | "loss">;

export const [tuneWorker, holdTuneWorker] = lingeringWorker<TuneWorker>(
  () => new Worker(new URL("./tune.worker.ts", import.meta.url), { type: "module" }),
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
    judged?: Judged;
    advice?: Advice;
    share: number;
    problem?: string;
  }>({ share: 0 });
  const { loaded } = state;
  // The runs are loaded again only for another tool kind or reservation, and then under the policy of the moment.
  const load = useEffectEvent((onProgress: (share: number) => void) =>
    tuneWorker().load(refs, policy, onProgress),
  );

  useEffect(() => {
    let isCurrent = true;
    // After a new label or tool kind the set of runs is the same, so the old results stay on screen until the new
    // ones arrive.
    const update = (news: { share: number; loaded?: Loaded }) =>
      isCurrent && setState((now) => ({ ...(now.ids === ids && now), ids, ...news }));
    load(proxy((share: number) => update({ share })))
      .then((answer) => answer && update({ loaded: answer, share: 1 }))
      .catch((error: unknown) => setState({ share: 0, problem: messageOf(error) }));
    return () => void (isCurrent = false);
  }, [ids, refs, kinds, reserving]);

  useEffect(() => {
    if (!loaded) return undefined;
    const keep = (answer: { judged: Judged } | { advice: Advice }) =>
      setState((now) => (now.loaded === loaded ? { ...now, ...answer } : now));
    const fail = (error: unknown) => setState((now) => ({ ...now, problem: messageOf(error) }));
    let isCurrent = true;
    async function ask() {
      const judged = await tuneWorker().judge(policy, listed);
      if (!judged) return;
      keep({ judged });
      await new Promise((rested) => setTimeout(rested, REST_MS));
      const advice = isCurrent && (await tuneWorker().advise(policy, sweep.policies, loss));
      if (advice) keep({ advice: { ...advice, sweep, policy, loss } });
    }
    ask().catch(fail);
    return () => void (isCurrent = false);
  }, [loaded, policy, sweep, loss, listed]);

  const isAdviceCurrent = state.advice?.policy === policy && state.advice.loss === loss;
  return { ...state, isAdviceCurrent };
}
