import { resultIn } from "../../engine/harness/read.ts";
import type { Move, TracedCall } from "./trace.ts";

/** Some harnesses send a result in the user's role. It answers the first open call of the reply before it. */
export function withResultsFedBack(moves: Move[]): Move[] {
  const openByLane = new Map<string | undefined, TracedCall[]>();
  return moves.filter((move) => {
    if (move.type === "agent")
      openByLane.set(move.lane, move.calls.filter(({ result }) => !result).reverse());
    const result = move.type === "user" && !move.injected && resultIn(move.text);
    const call = result && openByLane.get(move.lane)?.pop();
    if (call) call.result = { ...result, endMs: move.timeMs };
    return !call;
  });
}
