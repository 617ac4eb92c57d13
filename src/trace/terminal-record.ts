import { eventsOf, type RunEvent } from "./events.ts";
import { endOf, type Run } from "./run.ts";
import { chargeOf, tokensOf, totalsOf } from "./totals.ts";
import type { Charge } from "./values.ts";

/** How a run ended, with all that someone needs to judge or resume it. */
export function terminalRecord({ id, parentRunId, settings, events }: Run) {
  const end = endOf(events);
  if (!end) throw new Error(`Run ${id} has not ended.`);
  const { reason, guard, evidence, answer, success, left, state } = end;
  return {
    runId: id,
    parentRunId,
    reason,
    guard,
    evidence,
    answer,
    success,
    ...totalsOf(events),
    callsPerTool: callsPerTool(events),
    callsOverReservation: callsOverReservation(events),
    left,
    state,
    effectsToReconcile: effectsInDoubt(events),
    preset: settings?.preset ?? null,
    changes: settings?.changes ?? {},
  };
}

function callsPerTool(events: readonly RunEvent[]): Record<string, number> {
  const counts = new Map<string, number>();
  for (const { tool } of eventsOf(events, "tool-requested")) counts.set(tool, (counts.get(tool) ?? 0) + 1);
  return Object.fromEntries(counts);
}

function effectsInDoubt(events: readonly RunEvent[]) {
  const inDoubt = eventsOf(events, "tool-returned").filter(({ status }) => status === "in-doubt");
  const numbers = new Set(inDoubt.map(({ call }) => call));
  return eventsOf(events, "tool-requested")
    .filter(({ call }) => numbers.has(call))
    .map(({ call, tool, args }) => ({ call, tool, args }));
}

export function exceedsReservation(charge: Charge, reserved: Charge): boolean {
  return tokensOf(charge.usage) > tokensOf(reserved.usage) || (charge.costUsd ?? 0) > (reserved.costUsd ?? 0);
}

function callsOverReservation(events: readonly RunEvent[]): number {
  let reserved: Charge | undefined;
  let over = 0;
  for (const event of events) {
    if (event.type === "model-requested") reserved = event.reserved;
    const charge = chargeOf(event);
    if (charge && reserved && exceedsReservation(charge, reserved)) over += 1;
  }
  return over;
}
