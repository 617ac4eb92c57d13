import type { PlannedCall, Supervisor } from "../../engine/supervisor/supervisor.ts";
import type { ProxySetup } from "../ports.ts";
import { BUDGET, type Held } from "./budget.ts";
import { budgetPassedBy, largestCap, rangeOf, withCap } from "./caps.ts";
import type { ClientRequest } from "./client-request.ts";

/** Under `--budget`, a request with no cap gets this one. Nearly every model takes it. */
export const GIVEN_CAP = 16_384;

export interface SizedCall {
  planned: PlannedCall;
  /** The cap to send in place of the client's, and the budget that it is for. */
  cap?: { tokens: number; guard: string };
  held?: Held<unknown>;
}

/**
 * Fits a call into the policy's budgets, and then into `--budget`. A step that the policy has no room for is left for
 * its guard to stop. It gives nothing where `--budget`, or the policy after a stop, has no room.
 */
export async function sizeCall(
  { budget, ledger }: ProxySetup,
  supervisor: Supervisor,
  { demands }: ClientRequest,
  wanted: PlannedCall,
  signal: AbortSignal,
): Promise<SizedCall | undefined> {
  const asked = supervisor.relayed?.outputTokens;
  const most = asked ?? (budget ? GIVEN_CAP : wanted.reserved.usage?.outputTokens) ?? GIVEN_CAP;
  const range = rangeOf(most, demands);
  const at = (cap: number) => withCap(supervisor, wanted, cap, range.least);
  const canLower = asked !== undefined || budget !== undefined;

  const today = supervisor.policy.daily && (await ledger?.claim(0, () => false));
  const isForced = wanted.asking.purpose === "forced-answer";
  const passed = budgetPassedBy(supervisor, today ? today.todayUsd : 0);
  const fits = (cap: number) => (isForced ? supervisor.hasRoomFor(at(cap)) : !passed(at(cap)));
  const fitted = largestCap(canLower ? range : { least: most, most }, fits);
  if (isForced && fitted === undefined) return undefined;
  const ofPolicy = fitted ?? (canLower ? range.least : most);
  // A policy that is only observed changes no request.
  const sent = supervisor.isObserving ? most : ofPolicy;
  const lowered = sent < most ? { cap: { tokens: sent, guard: passed(at(most)) ?? "cost" } } : {};
  if (!budget) return { planned: at(ofPolicy), ...lowered };

  const usdAt = (cap: number) => at(cap).reserved.costUsd ?? Infinity;
  const held = await budget.hold((roomUsd) => {
    const size = largestCap({ least: range.least, most: sent }, (cap) => usdAt(cap) <= roomUsd);
    return size === undefined
      ? size
      : { size, usd: usdAt(size), isCramped: size < Math.min(sent, GIVEN_CAP) };
  }, signal);
  if (!held) return undefined;
  const isOwn = held.size < sent || (asked === undefined && sent === most);
  return {
    planned: at(Math.min(ofPolicy, held.size)),
    held,
    ...(isOwn ? { cap: { tokens: held.size, guard: BUDGET } } : lowered),
  };
}
