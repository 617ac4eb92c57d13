/** A sample's events hold every call, where its messages lack those of sub-agents and what was compacted. */
import type { Json, JsonObject } from "../../../run/json.ts";
import { amountOf, idOf, objectOf, objectsOf, stringOf, timeOf } from "../fields.ts";
import { UNNAMED_TOOL, type Move, type TracedCall } from "../move.ts";
import type { Trace } from "../trace.ts";
import { Conversation } from "./conversation.ts";
import { History, splitSystem } from "./history.ts";
import { readInspectUsage, type InspectSample } from "./inspect-sample.ts";
import { OpenCalls } from "./open-calls.ts";
import { readResult } from "./parts.ts";

type Place = Pick<Move, "agent" | "lane" | "depth">;

interface Span {
  type?: Json;
  place: Place;
  /** The place of whoever opened it. */
  outer: Place;
  /** A grader's calls are not the agent's work. */
  isScoring?: boolean;
}

const ROOT: Span = { place: {}, outer: {} };
/** A model that is called inside a span of one of these types is a sub-agent. */
const DELEGATIONS = new Set<Json | undefined>(["tool", "handoff", "subtask"]);

export function readEvents(sample: InspectSample): Pick<Trace, "system" | "moves" | "unread"> {
  return new EventReader(sample).read();
}

class EventReader {
  readonly #sample: InspectSample;
  readonly #moves: Move[] = [];
  readonly #spans = new Map<Json | undefined, Span>();
  readonly #histories = new Map<string | undefined, History>();
  readonly #openCalls = new OpenCalls();
  #system: string | undefined;

  constructor(sample: InspectSample) {
    this.#sample = sample;
  }

  read(): Pick<Trace, "system" | "moves" | "unread"> {
    this.#addAll(this.#sample.events, ROOT);
    const unread = [...this.#histories.values()].flatMap((history) => history.unread);
    return { system: this.#system, moves: this.#moves, unread };
  }

  /** Older logs have no spans. They mark scoring with a step, and keep a sub-agent's events inside its call's. */
  #addAll(events: JsonObject[], around: Span): void {
    for (const event of events) {
      if (event.event === "step" && event.type === "scorer") return;
      if (event.event === "span_begin")
        this.#spans.set(event.id, spanIn(this.#spans.get(event.parent_id) ?? around, event));
      const span = this.#spans.get(event.span_id) ?? around;
      if (span.isScoring) continue;
      if (event.event === "model") this.#addModelCall(event, span.place);
      if (event.event === "tool") this.#addToolCall(event, span.type === "tool" ? span.outer : span.place);
      if (event.event === "compaction") this.#add({ type: "compaction", ...span.place });
      const inner = objectsOf(event.events).filter(({ span_id }) => !this.#spans.has(span_id));
      if (inner.length > 0)
        this.#addAll(inner, spanIn(span, { type: "subtask", id: `#${this.#moves.length}` }));
    }
  }

  /** A compaction shows both as an event and in the next prompt. */
  #add(move: Move): void {
    const isRepeat =
      move.type === "compaction" &&
      this.#moves.findLast(({ lane }) => lane === move.lane)?.type === "compaction";
    if (!isRepeat) this.#moves.push(move);
  }

  #addModelCall(event: JsonObject, place: Place): void {
    const output = objectOf(event.output);
    const [choice] = objectsOf(output.choices);
    if (!choice || event.error || event.pending) return;
    const history = this.#histories.get(place.lane) ?? new History({ isShared: true });
    this.#histories.set(place.lane, history);

    const [messages, startedMs] = [this.#sample.promptOf(event), timeOf(event.timestamp)];
    this.#system ??= splitSystem(messages).system;
    for (const move of history.read({ messages, agent: place.agent }))
      this.#add({ ...move, ...place, timeMs: startedMs });

    const [reply] = this.#sample.read([{ ...objectOf(choice.message), role: "assistant" }]);
    const usage = objectOf(output.usage);
    const move = new Conversation().add(
      {
        speaker: "agent",
        parts: reply?.parts ?? [],
        model: stringOf(output.model || event.model),
        usage: readInspectUsage(usage),
        costUsd: amountOf(usage.total_cost),
      },
      { ...place, startedMs, loggedMs: timeOf(event.completed) },
    );
    if (!move) return;
    this.#add(move);
    history.addReply([move]);
    for (const call of move.calls) if (!call.result) this.#openCalls.add(call, move);
  }

  #addToolCall(event: JsonObject, place: Place): void {
    const { id = null, function: name = null, error } = event;
    const content = this.#sample.resolved((error ? objectOf(error).message : event.result) ?? null);
    const result = readResult({ id, name, content, is_error: Boolean(error ?? event.failed) });
    const call = this.#openCalls.take(result) ?? this.#addUnaskedCall(event, place);
    if (!event.pending)
      call.result = { text: result.text, failed: result.failed, endMs: timeOf(event.completed) };
  }

  /** A solver may call a tool itself. */
  #addUnaskedCall(event: JsonObject, place: Place): TracedCall {
    const args = this.#sample.resolved(event.arguments ?? null);
    const call = { id: idOf(event.id) ?? "", tool: stringOf(event.function) ?? UNNAMED_TOOL, args };
    this.#add({
      type: "agent",
      reply: null,
      text: "",
      calls: [call],
      timeMs: timeOf(event.timestamp),
      ...place,
    });
    return call;
  }
}

/** One hand-over opens up to three spans, `handoff`, `tool` and `agent`, which share a lane. */
function spanIn(parent: Span, { id, type, name }: JsonObject): Span {
  const { agent, depth = 0 } = parent.place;
  const opensLane =
    type === "agent"
      ? agent !== undefined && !DELEGATIONS.has(parent.type)
      : DELEGATIONS.has(type) && parent.type !== "handoff";
  return {
    type,
    place: {
      ...parent.place,
      ...(opensLane && { lane: idOf(id), depth: depth + 1 }),
      ...(type === "agent" && { agent: stringOf(name) }),
    },
    outer: parent.type === "handoff" ? parent.outer : parent.place,
    isScoring: parent.isScoring || type === "scorer" || type === "scorers",
  };
}
