/** Stacked instrumentation logs one call as several nested spans, and each layer may record a different part. */
import type { ModelSpan, Span, ToolSpan } from "./span.ts";
import type { SpanNode } from "./tree.ts";

/** Maps each span that counts to a copy that is completed from the layers around it. The innermost counts. */
export function unstacked(nodes: SpanNode[]): Map<Span, Span> {
  // Where a layer retried, what it recorded belongs to the last attempt.
  const innerLayers = new Map<SpanNode, SpanNode>();
  for (const node of nodes)
    if (node.parent && isSameCall(node.span, node.parent.span)) innerLayers.set(node.parent, node);

  const counted = new Map<Span, Span>();
  for (const node of nodes) {
    const layer = node.parent && innerLayers.get(node.parent) === node ? node.parent.span : undefined;
    counted.set(node.span, completed(node.span, layer && counted.get(layer)));
    if (layer) counted.delete(layer);
  }
  return counted;
}

export function isSameCall(inner: Span, outer: Span): boolean {
  // While a client runs tools by itself, a model call inside its span is a tool's.
  if (inner.kind === "model") return outer.kind === "model" && !outer.earlier;
  if (inner.kind !== "tool" || outer.kind !== "tool" || inner.tool !== outer.tool) return false;
  return inner.callId === undefined || outer.callId === undefined || inner.callId === outer.callId;
}

function completed(inner: Span, outer: Span | undefined): Span {
  if (inner.kind === "model" && outer?.kind === "model") return completedModel(inner, outer);
  return inner.kind === "tool" && outer?.kind === "tool" ? completedTool(inner, outer) : inner;
}

export function completedModel(inner: ModelSpan, outer: ModelSpan): ModelSpan {
  const hasReply = inner.reply.some(({ text, calls }) => text !== "" || calls.length > 0);
  return {
    ...inner,
    model: inner.model ?? outer.model,
    usage: inner.usage ?? outer.usage,
    costUsd: inner.costUsd ?? outer.costUsd,
    tools: inner.tools?.length ? inner.tools : outer.tools,
    ...(inner.prompt.length === 0 && { prompt: outer.prompt, isCut: outer.isCut }),
    reply: hasReply ? inner.reply : outer.reply,
  };
}

function completedTool(inner: ToolSpan, outer: ToolSpan): ToolSpan {
  return {
    ...inner,
    callId: inner.callId ?? outer.callId,
    args: inner.args ?? outer.args,
    result: inner.result ?? outer.result,
    failed: inner.failed || outer.failed,
    isDeclaredOk: inner.isDeclaredOk ?? outer.isDeclaredOk,
  };
}
