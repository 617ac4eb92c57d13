import type { Result } from "../../course/lesson.ts";
import { guardLabel } from "../../engine/names.ts";
import { REASON_HEADLINES } from "../../run/words.ts";

export function endingOf({ reason, guard, success }: Result): string {
  if (reason === "completed" && success === false) return "Completed, but the work is wrong";
  // Reconcile is the cure for this stop, and a learner would take it for the cause.
  if (guard === "reconcile") return "Blocked: a call may have happened";
  return guard ? `Stopped by ${guardLabel(guard)}` : REASON_HEADLINES[reason];
}
