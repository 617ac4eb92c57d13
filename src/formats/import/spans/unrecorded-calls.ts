/** Some spans record only the text of a reply, or none of it. Its tool calls are then in the next prompt. */
import { readMessages } from "../messages/message.ts";
import { readMoves } from "../messages/shapes.ts";
import type { SpanInLane } from "./lanes.ts";
import { asksForTools, type ModelSpan } from "./span.ts";

/** `spans` are in time order, and stay so. */
export function withUnrecordedCalls(spans: SpanInLane[]): SpanInLane[] {
  const nextInLane = new Map<string | undefined, ModelSpan>();
  const lastFirst = spans.toReversed().map(({ span, agentLane }) => {
    if (span.kind !== "model") return { span, agentLane };
    const next = nextInLane.get(agentLane.lane);
    nextInLane.set(agentLane.lane, span);
    return { span: withCallsFrom(next, span), agentLane };
  });
  return lastFirst.reverse();
}

function withCallsFrom(next: ModelSpan | undefined, span: ModelSpan): ModelSpan {
  if (!next || asksForTools(span) || !continues(next, span)) return span;
  const [reply] = readMoves(next.prompt.slice(span.prompt.length));
  if (reply?.type !== "agent" || reply.calls.length === 0) return span;
  // A side request, such as a guardrail's, may end in the same message. Its reply is in no later prompt.
  const isSameReply = span.reply.every(({ text }) => reply.text.includes(text.trim()));
  return isSameReply ? { ...span, reply: [reply] } : span;
}

/** The messages are compared as they are read, since a client may move its cache marks. */
function continues(next: ModelSpan, { prompt }: ModelSpan): boolean {
  const { length } = prompt;
  if (length === 0 || next.prompt.length <= length) return false;
  const [last, repeated] = [prompt, next.prompt].map((list) => readMessages(list.slice(length - 1, length)));
  return JSON.stringify(last) === JSON.stringify(repeated);
}
