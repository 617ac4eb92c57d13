import { GUARD_KEYS, GUARD_OF, type GuardKey, type Policy } from "../engine/policy.ts";
import type { Recording } from "./recording.ts";

/** The guards that a replay can judge. */
export const TESTABLE_GUARDS = GUARD_KEYS.filter((key) => "canTest" in GUARD_OF[key]);

export interface Testability {
  tested: GuardKey[];
  /** On, but lacking its data in this run. That is not the same as passing. */
  untested: GuardKey[];
}

export function testabilityOf({ moments }: Pick<Recording, "moments">, policy: Policy): Testability {
  const seen = moments.map((moment) => moment.seen);
  const found: Testability = { tested: [], untested: [] };
  for (const key of TESTABLE_GUARDS) {
    const settings = policy[key];
    const canTest = settings ? GUARD_OF[key].canTest?.(seen, settings) : undefined;
    if (canTest !== undefined) found[canTest ? "tested" : "untested"].push(key);
  }
  return found;
}
