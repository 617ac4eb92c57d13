import { Pairing, type PairedCall } from "./pairing.ts";
import { endOf, type Run } from "./run.ts";
import { tokensOf, totalsOf } from "./totals.ts";
import type { Charge } from "./values.ts";

/** How a run ended, with all that someone needs to judge or resume it. */
export function terminalRecord({ id, parentRunId, settings, events }: Run) {
  const end = endOf(events);
  if (!end) throw new Error(`Run ${id} has not ended.`);
  const { reason, guard, evidence, answer, success, left, state } = end;
  const { calls, modelCalls } = Pairing.of(events);
  return {
    runId: id,
    parentRunId,
    reason,
    guard,
    evidence,
    answer,
    success,
    ...totalsOf(events),
    callsPerTool: callsPerTool(calls),
    callsOverReservation: modelCalls.filter(
      ({ request, outcome }) => outcome?.charge && exceedsReservation(outcome.charge, request.reserved),
    ).length,
    left,
    state,
    effectsToReconcile: calls
      .filter(({ result }) => result?.status === "in-doubt")
      .map(({ request: { call, tool, args } }) => ({ call, tool, args })),
    preset: settings?.preset ?? null,
    changes: settings?.changes ?? {},
  };
}

function callsPerTool(calls: PairedCall[]): Record<string, number> {
  const counts = new Map<string, number>();
  for (const { request } of calls) counts.set(request.tool, (counts.get(request.tool) ?? 0) + 1);
  return Object.fromEntries(counts);
}

export function exceedsReservation(charge: Charge, reserved: Charge): boolean {
  return tokensOf(charge.usage) > tokensOf(reserved.usage) || (charge.costUsd ?? 0) > (reserved.costUsd ?? 0);
}
