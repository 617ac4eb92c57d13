/** Turns the spans of one trace into the moves of a run. */
import { History } from "../messages/history.ts";
import { readMessages } from "../messages/message.ts";
import { conversationOf } from "../messages/shapes.ts";
import type { AgentMove, Move, TracedCall } from "../move.ts";
import type { Trace } from "../trace.ts";
import type { Unread } from "../unread.ts";
import { agentLanesOf, type AgentLane, type SpanInLane } from "./lanes.ts";
import { Requests } from "./requests.ts";
import { inTimeOrder, type ModelSpan, type Span, type ToolSpan } from "./span.ts";
import { unstacked } from "./stacks.ts";
import { treeOf } from "./tree.ts";
import { withTwinsNested } from "./twins.ts";
import { withUnrecordedCalls } from "./unrecorded-calls.ts";

interface Lane {
  /** Shared by all lanes, since a call id pairs a request with its span wherever that is nested. */
  requests: Requests;
  history: History;
  /** The latest model call, if it shows no requests. Its content was not recorded, or it called tools from code. */
  silentCaller?: AgentMove;
}

type Placed = AgentLane & { timeMs?: number };

const CUT: Unread = {
  unit: "span",
  kind: "tokens lost at the limit on attributes: raise OTEL_SPAN_ATTRIBUTE_COUNT_LIMIT",
};

export function assembleMoves(spans: Span[]): Pick<Trace, "moves" | "system" | "tools"> {
  const calls = withUnrecordedCalls(countedSpans(spans));
  const models = calls.flatMap(({ span }) => (span.kind === "model" ? [span] : []));
  const tools = calls.flatMap(({ span }) => (span.kind === "tool" ? [span] : []));
  const firstPrompt = models.find(({ prompt }) => prompt.length > 0)?.prompt;
  const requests = new Requests(tools);
  const lanes = new Map<string | undefined, Lane>();

  const moves = calls.flatMap(({ span, agentLane }): Move[] => {
    const lane = lanes.get(agentLane.lane) ?? { requests, history: new History({ isShared: true }) };
    lanes.set(agentLane.lane, lane);
    const placed = { ...agentLane, ...(span.startMs !== undefined && { timeMs: Math.round(span.startMs) }) };
    if (span.kind === "tool") return toolMoves(span, lane, placed);
    // An agent span repeats its model spans, so it is read only for what they leave out.
    if (span.kind === "other" || (span.kind === "agent" && firstPrompt)) return [];
    const isCut = span.kind === "model" && span.isCut;
    const said = lane.history
      .read({ messages: readMessages(span.prompt), agent: agentLane.agent, isCut })
      .map((move) => ({ ...move, ...placed }));
    return span.kind === "model"
      ? [...said, ...modelCallsIn(span).map((one) => modelMove(one, lane, placed))]
      : said;
  });

  const root = calls.find(({ span, agentLane }) => span.kind === "agent" && agentLane.lane === undefined);
  if (root && models.length === 0) moves.push(...closingMoves(root.span, root.agentLane, tools));
  const { system } = conversationOf(firstPrompt ?? []).toTrace(null, "");
  const declared = new Map(models.flatMap((span) => span.tools ?? []).map((tool) => [tool.name, tool]));
  return {
    moves,
    ...(system !== undefined && { system }),
    ...(declared.size > 0 && { tools: [...declared.values()] }),
  };
}

function countedSpans(spans: Span[]): SpanInLane[] {
  const ordered = withTwinsNested(inTimeOrder(spans));
  const nodes = treeOf(ordered);
  const [counted, agentLanes] = [unstacked(nodes), agentLanesOf(nodes, ordered)];
  return ordered.flatMap((written) => {
    const span = counted.get(written);
    return span ? [{ span, agentLane: agentLanes.get(written) ?? {} }] : [];
  });
}

/** A span's tokens are those of its last call. */
function modelCallsIn(span: ModelSpan): ModelSpan[] {
  const { earlier = [] } = span;
  return [...earlier.map((reply) => ({ ...span, reply: [reply], usage: null, costUsd: null })), span];
}

function modelMove(span: ModelSpan, lane: Lane, placed: Placed): AgentMove {
  const { model, usage, costUsd, reply } = span;
  // Later spans fill these in, and the span may be assembled again with more of its trace.
  const calls = reply.flatMap((piece) => piece.calls.map((call) => ({ ...call })));
  const text = reply.flatMap((piece) => piece.text || []).join("\n");
  const unread = [...reply.flatMap((piece) => piece.unread ?? []), ...(span.isCut && !usage ? [CUT] : [])];
  // The move has a list of its own, since tool spans may add to it.
  const move: AgentMove = {
    type: "agent",
    reply: { model, usage, costUsd, ...endOf(span) },
    text,
    calls: [...calls],
    ...(unread.length > 0 && { unread }),
    ...placed,
  };
  lane.requests.add(calls, placed.lane);
  lane.history.addReply([{ ...move, calls }]);
  lane.silentCaller = calls.length === 0 ? move : undefined;
  return move;
}

function toolMoves(span: ToolSpan, lane: Lane, placed: Placed): AgentMove[] {
  const result = {
    text: span.result,
    failed: span.failed,
    ...(span.isDeclaredOk && { isDeclaredOk: true }),
    ...endOf(span),
  };
  const request = lane.requests.take(span, placed.lane);
  if (request) {
    request.id ||= span.callId ?? span.id;
    request.args ??= span.args;
    request.result = { ...result, text: result.text ?? request.result?.text ?? null };
    return [];
  }
  // A handoff that a recorded reply asked for under another name is counted already.
  if (span.isHandoff && !lane.silentCaller) return [];
  const call: TracedCall = { id: span.callId ?? span.id, tool: span.tool, args: span.args, result };
  if (!lane.silentCaller) return [{ type: "agent", reply: null, text: "", calls: [call], ...placed }];
  lane.silentCaller.calls.push(call);
  return [];
}

/** With no model spans, only the agent's span has its last words and the requests that never ran. */
function closingMoves(span: Span, agentLane: AgentLane, tools: ToolSpan[]): AgentMove[] {
  if (span.kind !== "agent") return [];
  const requested = span.reply.flatMap((piece) => piece.calls);
  const requests = new Requests(tools);
  requests.add(requested);
  const ran = new Set(tools.map((tool) => requests.take(tool)));
  const calls = requested.filter((call) => !ran.has(call));
  const text = span.reply.at(-1)?.text ?? "";
  if (text === "" && calls.length === 0) return [];
  return [{ type: "agent", reply: null, text, calls, ...agentLane, timeMs: endOf(span).endMs }];
}

function endOf({ endMs }: Span): { endMs?: number } {
  return endMs === undefined ? {} : { endMs: Math.round(endMs) };
}
