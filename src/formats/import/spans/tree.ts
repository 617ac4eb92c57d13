/** The nesting of one trace's spans, without those that are neither a model, a tool nor an agent. */
import type { Span } from "./span.ts";

export interface SpanNode {
  span: Span;
  parent?: SpanNode;
}

/** Parents come before their children. A span that is its own descendant is a root. */
export function treeOf(spans: Span[]): SpanNode[] {
  const byId = new Map(spans.map((span) => [span.id, span]));
  // A span is written when it ends, so a run that was killed lacks its agent's. One stands in for it.
  for (const { traceId, parentId: id } of spans)
    if (id !== undefined && !byId.has(id))
      byId.set(id, { traceId, id, kind: "agent", prompt: [], reply: [] });
  const parentOf = ({ parentId }: Span) => (parentId === undefined ? undefined : byId.get(parentId));
  const nearestNode = new Map<Span, SpanNode | undefined>();
  const nodes: SpanNode[] = [];
  for (const first of spans) {
    const unplaced = new Set<Span>();
    let above: Span | undefined = first;
    for (; above && !nearestNode.has(above) && !unplaced.has(above); above = parentOf(above))
      unplaced.add(above);
    let parent = above && nearestNode.get(above);
    for (const span of [...unplaced].reverse()) {
      if (span.kind !== "other") {
        parent = { span, parent };
        nodes.push(parent);
      }
      nearestNode.set(span, parent);
    }
  }
  return nodes;
}
