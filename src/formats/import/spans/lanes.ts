/** Works out which agent each span belongs to, and which agents are sub-agents. */
import type { Span } from "./span.ts";
import { isSameCall } from "./stacks.ts";
import type { SpanNode } from "./tree.ts";

export interface Seat {
  agent?: string;
  lane?: string;
}

/** `spans` are in time order. */
export function seatsOf(nodes: SpanNode[], spans: Span[]): Map<Span, Seat> {
  const callers = new Set(nodes.filter(({ span }) => span.kind === "model").map(({ parent }) => parent));
  const duringTools = agentsDuringTools(spans);

  function newLane({ span, parent }: SpanNode): string | undefined {
    if (parent?.span.kind === "tool") return isSameCall(span, parent.span) ? undefined : parent.span.id;
    if (span.kind !== "agent") return undefined;
    // An agent span that calls no model itself is only a workflow around agents that hand over.
    const isDelegated = parent?.span.kind === "agent" && callers.has(parent);
    const isUsedAsTool = duringTools.has(span) && !(parent && duringTools.has(parent.span));
    return isDelegated || isUsedAsTool ? span.id : undefined;
  }

  const seats = new Map<Span, Seat>();
  for (const node of nodes) {
    const outer = node.parent && seats.get(node.parent.span);
    const [agent, lane] = [node.span.agent || outer?.agent, newLane(node) ?? outer?.lane];
    seats.set(node.span, { ...(agent && { agent }), ...(lane && { lane }) });
  }
  return seats;
}

/** Some instrumentation logs an agent that is used as a tool beside its caller, so only the clock shows the nesting. */
function agentsDuringTools(spans: Span[]): Set<Span> {
  const agents = new Set<Span>();
  let toolsEndMs = 0;
  for (const span of spans) {
    if (span.endMs === undefined) continue;
    if (span.kind === "tool") toolsEndMs = Math.max(toolsEndMs, span.endMs);
    else if (span.kind === "agent" && span.endMs < toolsEndMs) agents.add(span);
  }
  return agents;
}
