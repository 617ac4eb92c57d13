/**
 * Lists the guards that are on but cannot act here. Otherwise a user would take their silence to mean that all is
 * well.
 */
import { stringify } from "safe-stable-stringify";
import { needsApprovals } from "../engine/checks/permissions.ts";
import { GUARD_KEYS, type GuardKey } from "../engine/policy.ts";
import type { Supervisor } from "../engine/supervisor/supervisor.ts";
import { eventsOf } from "../run/events.ts";
import { totalsOf } from "../run/totals.ts";
import type { LibrarySettings } from "./options.ts";
import type { Gap } from "./types.ts";

export type Reasons = Partial<Record<GuardKey, string | false>>;

const UNKNOWN_COST =
  "No model call has had a known cost, so the cost budget cannot stop this run until one does.";
const ESTIMATED_COST =
  "A model call had no known cost, and counts as an estimate: at least as much as the most expensive call.";
const NO_PRICE =
  "No price is known, so the budget needs a cost with every reply, and a call that costs more than any before it can exceed the budget.";
const NO_CACHE_PRICE = "The price has no cacheReadUsdPerMillion, so cached tokens were charged in full.";
const NO_USAGE = "A reply came without usage, and was charged an estimate.";

export function gapsOf(supervisor: Supervisor, settings: LibrarySettings, ofThisLoop: Reasons): Gap[] {
  const { policy, events, price, isObserving } = supervisor;
  const replies = eventsOf(events, "model-replied");
  const estimate = replies.some(({ estimated }) => estimated) && NO_USAGE;
  const isCached = replies.some(({ charge }) => charge.usage?.cacheReadTokens);
  const priceGap = price ? estimate || (isCached && settings.lacksCachePrice && NO_CACHE_PRICE) : NO_PRICE;
  const costGap = totalsOf(events).costUsd === null ? unknownCostOf(supervisor) : priceGap;
  const reasons: Reasons = {
    completion: !settings.check && "No check was given, so no answer is turned down.",
    reconcile: "A tool that lost its reply is taken to have failed, and is not asked what happened.",
    delegation: "The guard follows one agent, and is not told of sub-agents.",
    measure: !settings.measure && "No measure was given.",
    daily: settings.ledger
      ? costGap
      : "No ledger was given, so the guard sees one run and not today's spending.",
    ...ofThisLoop,
    ...(isObserving && { reflection: "A guard that observes adds no model call." }),
    tokens: estimate,
    cost: costGap,
  };
  return GUARD_KEYS.flatMap((guard) => {
    const why = reasons[guard];
    const isOn = policy[guard] || (guard === "permissions" && needsApprovals(policy));
    return isOn && why ? [{ guard, why }] : [];
  });
}

function unknownCostOf({ state }: Supervisor): string {
  return state.dearestUsd ? ESTIMATED_COST : UNKNOWN_COST;
}

/** A server makes a guard for each conversation, and one warning for each policy is enough. */
const warnedOf = new Set<string>();

/** This gap can cost money, so it is also logged. */
export function warnOfUnknownCost(supervisor: Supervisor): void {
  const gap = unknownCostOf(supervisor);
  const key = gap + stringify(supervisor.policy);
  if (!supervisor.policy.cost || warnedOf.has(key)) return;
  warnedOf.add(key);
  console.warn(`Loopscope: ${gap} Give the guard a price, or set "cost": false in the policy.`);
}
