/** Holds the runs, so that the page gets only figures and stays free to follow a slider. */
import { TESTABLE_GUARDS } from "../../analysis/testability.ts";
import { listCutRuns } from "../../analysis/tune/figures.ts";
import { findingsOf } from "../../analysis/tune/findings.ts";
import { recommend } from "../../analysis/tune/recommend.ts";
import { reobserverOf } from "../../analysis/tune/reobserve.ts";
import { worthLabelling } from "../../analysis/tune/worth-labelling.ts";
import type { Policy } from "../../engine/policy.ts";
import type { ToolKind } from "../../run/values.ts";
import { loadRun, type RunRef } from "../../storage/runs.ts";
import { keepTotals, readLastTotals } from "../../storage/totalled-runs.ts";
import { addWorkload } from "../../storage/workload.ts";
import { serve, type Job } from "../kit/worker-server.ts";
import { ShownRuns } from "./shown-runs.ts";

const reobserve = reobserverOf(({ id }) => loadRun(id));

let shown: ShownRuns | undefined;
/** The totals in the cache. They are read while the page lists the runs. */
let kept = readLastTotals();

async function keep({ totals }: ShownRuns): Promise<void> {
  if (totals !== (await kept)) await (kept = keepTotals(totals).then(() => totals));
}

const apiFor = ({ pause, report }: Job) => ({
  async load(refs: RunRef[], policy: Policy) {
    const runs = await ShownRuns.load(refs, policy, shown?.totals ?? (await kept), {
      pause,
      onProgress: report,
    });
    await keep(runs);
    const tested = new Set<string>();
    const tools = new Map<string, ToolKind>();
    for (const run of runs.totals.runs) {
      for (const guard of run.tested) tested.add(guard);
      for (const { name, kind } of run.tools) tools.set(name, kind);
    }
    await pause();
    shown = runs;
    return {
      points: runs.points,
      damaged: refs.length - runs.points.length,
      untested: TESTABLE_GUARDS.filter((name) => !tested.has(name)),
      tools: [...tools].map(([name, kind]) => ({ name, kind })),
    };
  },

  /** Gives only what the screen shows, with the first `listed` of the runs that are cut. */
  async judge(policy: Policy, listed: number) {
    const runs = loaded();
    const { totals, points, cuts, score } = await runs.judge(policy, pause);
    runs.totals = totals;
    const { heading, runs: cutRuns } = listCutRuns(points, cuts);
    const first = cutRuns.slice(0, listed).map(({ point }) => point);
    const reasons = await runs.explain(first, policy);
    await pause();
    return {
      policy,
      score,
      areCut: runs.areCut(points, cuts),
      cutRuns: {
        heading,
        count: cutRuns.length,
        first: first.flatMap((point) => {
          const cut = reasons.get(point.id);
          return cut ? { point, cut } : [];
        }),
      },
      worthLabelling: worthLabelling(points, cuts),
    };
  },

  /** The slow work: the trade-off curve, the findings and the recommendation. */
  async advise(policy: Policy, sweep: Policy[], loss: number) {
    const runs = loaded();
    await keep(runs);
    const scoreUnder = async (one: Policy) => {
      await pause();
      return (await runs.judge(one, pause)).score;
    };
    const samples = await runs.samples(pause);
    const curve = [];
    for (const one of sweep) curve.push(await scoreUnder(one));
    const findings = findingsOf({ samples, policy, score: await scoreUnder(policy) });
    return { curve, findings, recommendation: await recommend(samples, policy, { reobserve, loss, pause }) };
  },

  /** Every cut with its reason, for the report. */
  async cuts(policy: Policy) {
    const runs = loaded();
    const reasons = await runs.explain(runs.points, policy);
    return runs.points.map(({ id }) => reasons.get(id) ?? null);
  },

  addWorkload,
});

function loaded(): ShownRuns {
  if (!shown) throw new Error("The runs are no longer loaded. Reload the page.");
  return shown;
}

export type TuneApi = ReturnType<typeof apiFor>;

serve(apiFor);
