import { Meter } from "../engine/budgets/meter.ts";
import type { Observation } from "../engine/observation.ts";
import type { Policy, SectionName } from "../engine/policy.ts";
import type { Recording } from "./recording.ts";

type HasData = (seen: readonly Observation[], policy: Policy) => boolean;

const hasCalls: HasData = (seen) => seen.some(({ type }) => type === "call");
const hasResults = (seen: readonly Observation[]) =>
  seen.some((one) => one.type === "result" && one.gain !== "unknown");
export const hasContent = (seen: readonly Observation[]) =>
  hasResults(seen) && seen.every((one) => one.type !== "call" || one.hasArguments);
const hasSteps: HasData = (seen) => seen.some(({ type }) => type === "charge");

function hasEvery(unit: "tokens" | "costUsd"): HasData {
  return (seen, policy) =>
    hasSteps(seen, policy) && seen.every((one) => one.type !== "charge" || one.amount[unit] !== null);
}

/** What each guard that replay can judge needs of a run. */
const HAS_DATA = {
  completion: (seen) => seen.some((one) => one.type === "answer" && one.check !== null),
  sendOnce: hasContent,
  duplicate: hasContent,
  similar: hasContent,
  cycle: hasContent,
  errors: hasResults,
  stall: hasContent,
  textLoop: (seen, policy) => hasSteps(seen, policy) && (hasContent(seen) || !hasCalls(seen, policy)),
  delegation: (seen) => seen.some(({ depth }) => depth),
  measure: (seen) => seen.some(({ type }) => type === "measure"),
  reflection: reflectsWhenDue,
  steps: hasSteps,
  toolCalls: hasCalls,
  tokens: hasEvery("tokens"),
  cost: hasEvery("costUsd"),
  deadline: (seen) => seen.some(({ atMs }) => atMs > 0),
} satisfies Partial<Record<SectionName, HasData>>;

export const TESTABLE_GUARDS = Object.keys(HAS_DATA) as (keyof typeof HAS_DATA)[];

export interface Testability {
  tested: SectionName[];
  /** On, but lacking its data in this run. That is not the same as passing. */
  untested: SectionName[];
}

export function testabilityOf({ moments }: Pick<Recording, "moments">, policy: Policy): Testability {
  const seen = moments.map((moment) => moment.seen);
  // A run with no sub-agent neither tests the limit on depth nor hides anything from it.
  const hasSubAgents = seen.some(({ lane, depth }) => lane !== undefined || depth);
  const on = TESTABLE_GUARDS.filter((name) => policy[name] && (name !== "delegation" || hasSubAgents));
  const tested = on.filter((name) => HAS_DATA[name](seen, policy));
  return { tested, untested: on.filter((name) => !tested.includes(name)) };
}

/** Whether the run reflected, and did so wherever it went on from a step that is due a reflection. */
function reflectsWhenDue(seen: readonly Observation[], policy: Policy): boolean {
  const meter = new Meter();
  for (const one of seen) {
    if (one.type === "charge" && one.isStep && meter.isReflectionDue(policy)) return false;
    meter.add(one);
  }
  return seen.some((one) => one.type === "charge" && one.reflection !== null);
}
