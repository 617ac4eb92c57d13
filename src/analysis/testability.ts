import type { Observation } from "../guards/observation.ts";
import type { Policy, SectionName } from "../guards/policy.ts";
import type { Recording } from "./recording.ts";

type HasData = (seen: readonly Observation[], policy: Policy) => boolean;

const HAS_DATA: Partial<Record<SectionName, HasData>> = {
  completion: (seen) => !seen.some((one) => one.type === "answer" && one.check === null),
  measure: (seen) => seen.some(({ type }) => type === "measure"),
  reflection: (seen, { reflection }) => !reflection || reflectsEvery(seen, reflection.every),
  cost: (seen) => seen.every((one) => one.type !== "charge" || one.amount.costUsd !== null),
};

/** The guards that are on but lack their data in this run. They cannot be tested, which is not the same as passing. */
export function untestedGuards({ moments }: Recording, policy: Policy): SectionName[] {
  const seen = moments.map((moment) => moment.seen);
  return (Object.keys(HAS_DATA) as SectionName[]).filter(
    (name) => policy[name] && !HAS_DATA[name]?.(seen, policy),
  );
}

/** Whether a reflection was recorded wherever the run went on from a step that is due one. */
function reflectsEvery(seen: readonly Observation[], every: number): boolean {
  let steps = 0;
  let isDue = false;
  for (const one of seen) {
    if (one.type === "turn") [steps, isDue] = [0, false];
    if (one.type !== "charge") continue;
    if (one.reflection) isDue = false;
    if (one.isStep && isDue) return false;
    if (one.isStep) isDue = (steps += 1) % every === 0;
  }
  return true;
}
