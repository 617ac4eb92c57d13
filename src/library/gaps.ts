/** A guard that cannot act must say so, or its silence reads as a pass. */
import { SECTION_NAMES, type Policy, type SectionName } from "../guards/policy.ts";
import { eventsOf, type RunEvent } from "../trace/events.ts";
import { totalsOf } from "../trace/totals.ts";
import type { Gap } from "./types.ts";

export type Reasons = Partial<Record<SectionName, string>>;

/** These need what only Loopscope's own loop has. */
const NEED_THE_APP: Reasons = {
  completion: "There is no check of the task here, so no answer is turned down.",
  reconcile: "A tool that lost its reply is taken to have failed, and is not asked what happened.",
  measure: "There is no measure of the task here.",
  daily: "A guard sees one run, and not today's spending.",
};

const UNKNOWN_COST = "A model call had no known cost, so the cost budget cannot stop this run.";
const NO_PRICE =
  "No price is known, so the budget needs a cost with every reply, and a call that is dearer than those before it can pass it.";
const NO_USAGE = "A reply came without usage, and was charged an estimate.";

interface Facts {
  policy: Policy;
  events: readonly RunEvent[];
  hasPrice: boolean;
}

export function gapsOf({ policy, events, hasPrice }: Facts, ofThisLoop: Reasons): Gap[] {
  const estimate = eventsOf(events, "model-replied").some(({ estimated }) => estimated)
    ? NO_USAGE
    : undefined;
  const priceGap = hasPrice ? estimate : NO_PRICE;
  const reasons: Reasons = {
    ...NEED_THE_APP,
    ...ofThisLoop,
    tokens: estimate,
    cost: totalsOf(events).costUsd === null ? UNKNOWN_COST : priceGap,
  };
  return SECTION_NAMES.flatMap((guard) => {
    const why = reasons[guard];
    return policy[guard] && why ? [{ guard, why }] : [];
  });
}

/** Of all gaps this one costs money, so it is not left for someone to look up. */
export function warnOfUnknownCost(): void {
  console.warn(`Loopscope: ${UNKNOWN_COST} Give the guard a price, or set "cost": false in the policy.`);
}
