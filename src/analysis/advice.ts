import { retries } from "../engine/checks/recovery.ts";
import { findGuard } from "../engine/guards.ts";
import { eventsOf } from "../run/events.ts";
import { endOf, type Run } from "../run/run.ts";
import type { Timeline } from "./timeline.ts";

const MANY_RESTARTS = 5;

/** What to change about a run that ended badly with no loop. A loop has remedies of its own. */
export function adviceFor({ events }: Pick<Run, "events">, timeline: Timeline): string | undefined {
  const end = endOf(events);
  if (!end || timeline.loops.findings.length > 0) return undefined;
  const restarts = eventsOf(events, "user-said").filter(({ replacesHistory }) => replacesHistory).length;
  if (end.reason === "budget_exceeded" && restarts >= MANY_RESTARTS)
    return `The agent was started afresh ${restarts} times. Limit those laps, or say what is good enough.`;
  if (end.guard !== null) return findGuard(end.guard)?.advice;
  const lastTwo = timeline.modelCalls.slice(-2).filter(({ outcome }) => outcome?.type === "model-failed");
  return end.reason === "failed" && lastTwo.length === 2 ? retries.advice : undefined;
}
