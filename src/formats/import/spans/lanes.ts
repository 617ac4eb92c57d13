/** Works out which agent each span belongs to, and which agents are sub-agents. */
import type { Span } from "./span.ts";
import { isSameCall } from "./stacks.ts";
import type { SpanNode } from "./tree.ts";

export interface AgentLane {
  agent?: string;
  lane?: string;
  depth?: number;
}

export interface SpanInLane {
  span: Span;
  agentLane: AgentLane;
}

/** `spans` are in time order. */
export function agentLanesOf(nodes: SpanNode[], spans: Span[]): Map<Span, AgentLane> {
  const callers = new Set(nodes.filter(({ span }) => span.kind === "model").map(({ parent }) => parent));
  const duringTools = agentsDuringTools(spans);

  function newLane({ span, parent }: SpanNode): string | undefined {
    const isInCall = parent?.span.kind === "tool" || (parent?.span.kind === "model" && span.kind === "model");
    if (isInCall) return isSameCall(span, parent.span) ? undefined : parent.span.id;
    if (span.kind !== "agent") return undefined;
    // An agent span that calls no model itself is only a workflow around agents that hand over.
    const isDelegated = parent?.span.kind === "agent" && callers.has(parent);
    const isUsedAsTool = duringTools.has(span) && !(parent && duringTools.has(parent.span));
    return isDelegated || isUsedAsTool ? span.id : undefined;
  }

  const agentLanes = new Map<Span, AgentLane>();
  for (const node of nodes) {
    const outer = node.parent && agentLanes.get(node.parent.span);
    const opened = newLane(node);
    const [agent, lane] = [node.span.agent || outer?.agent, opened ?? outer?.lane];
    // An agent that is logged beside its caller is one deeper than the tool during which it ran.
    const tool =
      opened === node.span.id && !(node.parent && callers.has(node.parent)) && duringTools.get(node.span);
    const caller = tool ? agentLanes.get(tool) : outer;
    const depth = (caller?.depth ?? 0) + (opened ? 1 : 0);
    agentLanes.set(node.span, { ...(agent && { agent }), ...(lane && { lane, depth }) });
  }
  return agentLanes;
}

/** Some instrumentation logs an agent that is used as a tool beside its caller, so only the clock shows the nesting. */
function agentsDuringTools(spans: Span[]): Map<Span, Span> {
  const toolByAgent = new Map<Span, Span>();
  const tools: { span: Span; endMs: number }[] = [];
  for (const span of spans) {
    const { endMs, startMs = 0 } = span;
    if (endMs === undefined) continue;
    while ((tools.at(-1)?.endMs ?? Infinity) < startMs) tools.pop();
    if (span.kind === "tool") tools.push({ span, endMs });
    // The tool returns as its agent ends, which a clock of milliseconds shows as the same time.
    const tool = span.kind === "agent" && tools.findLast((one) => endMs <= one.endMs && startMs < one.endMs);
    if (tool) toolByAgent.set(span, tool.span);
  }
  return toolByAgent;
}
