/** An experiment runs one scenario several times under each of several policies, which are its arms. */
import type { Policy } from "../engine/policy.ts";
import { addKnown } from "../run/totals.ts";

export interface Trial {
  arm: string;
  success: boolean | null;
  hasLoop: boolean;
  costUsd: number | null;
}

export interface ArmResult {
  arm: string;
  runs: number;
  /** `null` where no run has a check or a label. */
  succeeded: number | null;
  judged: number;
  looped: number;
  meanUsd: number | null;
}

export function resultsByArm(trials: readonly Trial[]): ArmResult[] {
  return [...new Set(trials.map(({ arm }) => arm))].map((arm) => {
    const own = trials.filter((trial) => trial.arm === arm);
    const judged = own.filter(({ success }) => success !== null).length;
    const totalUsd = own.map(({ costUsd }) => costUsd).reduce(addKnown, 0);
    return {
      arm,
      runs: own.length,
      succeeded: judged > 0 ? own.filter(({ success }) => success).length : null,
      judged,
      looped: own.filter(({ hasLoop }) => hasLoop).length,
      meanUsd: totalUsd === null ? null : totalUsd / own.length,
    };
  });
}

/** The most that runs under these policies can cost together; `Infinity` where one has no ceiling of its own. */
export function ceilingUsdOf(policies: readonly Policy[]): number {
  // A budget that is checked after the call, or that starts afresh each turn, is no ceiling on a run.
  const ceilingOf = ({ cost }: Policy) =>
    cost && cost.check === "before" && cost.per === "run" ? cost.maxUsd : Infinity;
  return policies.reduce((sum, policy) => sum + ceilingOf(policy), 0);
}

const MOMENT = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeStyle: "medium" });

/**
 * Named by its start time. A counter could reuse the number of a deleted experiment, which Undo or a backup may bring
 * back.
 */
export function experimentName(title: string, start: Date, taken: readonly string[]): string {
  const name = `Experiment: ${title}, ${MOMENT.format(start)}`;
  return taken.includes(name) ? experimentName(title, new Date(start.getTime() + 1000), taken) : name;
}
