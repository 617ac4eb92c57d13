/** A span in the terms that all span formats share. */
import type { TracingLibrary } from "../../../analysis/content.ts";
import type { Json } from "../../../run/json.ts";
import type { Charge, ToolSpec, Usage } from "../../../run/values.ts";
import type { AgentMove } from "../move.ts";
import type { Unread } from "../unread.ts";

export interface SpanPlace {
  traceId: string;
  id: string;
  parentId?: string;
  startMs?: number;
  endMs?: number;
  /** Given to its whole trace. */
  scores?: Record<string, number>;
}

/** What went into a model or an agent, and what came back. Either is empty where it was not recorded. */
export interface SpanExchange {
  /** Messages in the framework's own shape, history included. */
  prompt: Json[];
  reply: AgentMove[];
}

export interface ModelWork extends SpanExchange {
  kind: "model";
  model: string | null;
  usage: Usage | null;
  costUsd: number | null;
  /** The tools offered to the model, if their definitions declare a kind. */
  tools?: ToolSpec[];
  /** The span lost attributes, so the prompt may lack messages that the model was given. */
  isCut?: boolean;
  /** The span's own name, which differs from one instrumentation to the next. */
  name?: string;
  /** A note of how a streamed call ended. The call has a span of its own. */
  isStreamEnd?: boolean;
  /** The model calls that the client made and answered by itself, before the one that the span describes. */
  earlier?: AgentMove[];
}

export interface ToolWork {
  kind: "tool";
  tool: string;
  callId?: string;
  args: Json;
  result: string | null;
  failed: boolean;
  isDeclaredOk?: boolean;
  /** A handoff between agents. The span does not name the tool, so `tool` is a guess. */
  isHandoff?: boolean;
}

interface AgentWork extends SpanExchange {
  kind: "agent";
}

export type Work = (ModelWork | ToolWork | AgentWork | { kind: "other"; unread?: Unread }) & {
  agent?: string;
  recorder?: TracingLibrary;
};

/** A part's outline, with what the format's own fields say of that part. */
export interface FoundPart {
  outline: Json | undefined;
  /** A system prompt, a message, a reply or a result. */
  text: string | null;
  charge?: Charge;
  tool?: string;
  args?: Json;
}

/** What Loopscope adds to a span that it writes. Only the root has `about`. */
export interface Additions {
  about?: Json;
  parts: FoundPart[];
}

export type Span = SpanPlace & Work & { additions?: Additions; unread?: Unread };
export type ModelSpan = Extract<Span, { kind: "model" }>;
export type ToolSpan = Extract<Span, { kind: "tool" }>;

export function asksForTools({ reply }: ModelSpan): boolean {
  return reply.some(({ calls }) => calls.length > 0);
}

/** Spans in the order that they began. One with no time stays behind the span that it was written after. */
export function inTimeOrder(spans: Span[]): Span[] {
  let lastMs = 0;
  const askedUntilMs = new Map<string, number | undefined>();
  for (const span of spans)
    for (const { id } of span.kind === "model" ? span.reply.flatMap(({ calls }) => calls) : [])
      askedUntilMs.set(`${span.startMs} ${id}`, span.endMs);
  return spans
    .map((span) => {
      const startMs = (lastMs = span.startMs ?? lastMs);
      // A quick tool and the model call that reads its result often begin in the same millisecond.
      if (span.kind === "model") return { span, startMs, tieMs: span.endMs ?? startMs, isAsked: false };
      // So can a cached or scripted reply and the tool that it asks for.
      const askedMs = span.kind === "tool" ? askedUntilMs.get(`${startMs} ${span.callId}`) : undefined;
      return { span, startMs, tieMs: askedMs ?? startMs, isAsked: askedMs !== undefined };
    })
    .sort((a, b) => a.startMs - b.startMs || a.tieMs - b.tieMs || Number(a.isAsked) - Number(b.isAsked))
    .map(({ span }) => span);
}
