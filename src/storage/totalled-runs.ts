/**
 * The running totals of stored runs. Those that were last used are kept, so that coming back to Tune needs neither
 * the runs' observations nor a replay.
 */
import { mapPausing, type Pause } from "../analysis/tune/pausing.ts";
import { runTotalsOf, totalsKeyOf } from "../analysis/tune/running-totals.ts";
import type { Policy } from "../engine/policy.ts";
import type { ToolRules } from "../engine/tool-rules.ts";
import { cachedTotals, type KeptTotals, type TotalledRun } from "./cache.ts";
import type { ObservedRun } from "./derived-runs.ts";
import type { RunRef } from "./runs.ts";

type Kinds = ToolRules;

const LAST = "last";

export async function readLastTotals(): Promise<KeptTotals | undefined> {
  return (await cachedTotals.read([LAST]))[0];
}

export function keepTotals(totals: KeptTotals): Promise<void> {
  return cachedTotals.write([[LAST, totals]]);
}

/** Whether the totals were made under these kinds, and a policy that differs from this one only in its limits. */
export function answers(totals: KeptTotals, kinds: Kinds, policy: Policy): boolean {
  return totals.key === keyOf(kinds, policy);
}

export async function totalRuns(
  observed: readonly ObservedRun[],
  kinds: Kinds,
  policy: Policy,
  pause: Pause,
): Promise<KeptTotals> {
  const totalOf = runTotalsOf(policy);
  const runs = await mapPausing(observed, pause, ({ sample, stamp, tools, tested }) => ({
    stamp,
    tools,
    tested,
    ...totalOf(sample),
  }));
  return { key: keyOf(kinds, policy), runs };
}

/**
 * The totals of these runs, in their order. It takes what still holds from `earlier`, and asks `observe` only for the
 * rest. It gives `earlier` itself where nothing has changed.
 */
export async function updateTotals(
  earlier: KeptTotals | undefined,
  { refs, kinds, policy }: { refs: readonly RunRef[]; kinds: Kinds; policy: Policy },
  observe: (refs: RunRef[]) => Promise<ObservedRun[]>,
  pause: Pause,
): Promise<KeptTotals> {
  const usable = earlier && answers(earlier, kinds, policy) ? earlier.runs : [];
  const byId = new Map(usable.map((run) => [run.point.id, run]));
  const stale = refs.filter(({ id, stamp }) => byId.get(id)?.stamp !== stamp);
  for (const { id } of stale) byId.delete(id);
  const fresh = await totalRuns(await observe(stale), kinds, policy, pause);
  for (const run of fresh.runs) byId.set(run.point.id, run);

  const runs = refs.map((ref) => asListed(byId.get(ref.id), ref)).filter((run) => run !== undefined);
  const isSame = runs.length === usable.length && runs.every((run, place) => run === usable[place]);
  return earlier && usable.length > 0 && isSame ? earlier : { key: fresh.key, runs };
}

/** A title and a label are the user's to change, and no total depends on them. */
function asListed(run: TotalledRun | undefined, { title, success }: RunRef): TotalledRun | undefined {
  if (!run || (run.point.title === title && run.point.success === success)) return run;
  return { ...run, point: { ...run.point, title, success } };
}

function keyOf(kinds: Kinds, policy: Policy): string {
  return JSON.stringify(kinds) + totalsKeyOf(policy);
}
