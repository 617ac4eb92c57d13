/**
 * Splits a run into the parts that ATIF and OTLP can represent: messages, model calls and tool calls. Guards also
 * need things that those formats lack, such as checks, measures and tool kinds. So each part carries an outline: its
 * events, minus the fields that the format already holds.
 */
import type { EventOf, RunEvent } from "../../run/events.ts";
import { isObject } from "../../run/json.ts";
import { Pairing, type Paired } from "../../run/pairing.ts";
import type { ModelInfo, ToolCall } from "../../run/values.ts";

interface Placed {
  agent: string;
  lane: string | undefined;
  /** The lane of the agent that started this one. */
  parentLane: string | undefined;
  startMs: number;
  endMs: number;
  /**
   * `asked` is how many of the reply's first tool calls are omitted here because the following parts hold them, in
   * order.
   */
  outline: { place: number; asked?: number; events: object[] };
}

export interface MessagePart extends Placed {
  type: "message";
  /** Words that the loop put in the user's role are the system's, so that no reader takes them for a new turn. */
  role: "system" | "user";
  text: string;
  event: EventOf<"leg-started" | "user-said" | "compacted">;
}

export interface ModelPart extends Placed {
  type: "model";
  model: ModelInfo | undefined;
  instruction: string | undefined;
  outcome: EventOf<"model-replied" | "model-failed">;
  calls: CallPart[];
}

export interface CallPart extends Placed {
  type: "call";
  /** Unique in the run, which a recorded id need not be. */
  id: string;
  /** A recorded reply asked for it. */
  isAsked: boolean;
  request: EventOf<"tool-requested">;
  result: EventOf<"tool-returned"> | undefined;
}

export type Part = MessagePart | ModelPart | CallPart;

export function partsOf(events: readonly RunEvent[]): Part[] {
  const pairing = new Pairing();
  const owners = events.map((event) => pairing.add(event));
  const parts: Part[] = [];
  const partOf = new Map<Paired | undefined, Part>();
  /** The position of the event that opens each part. */
  const starts: number[] = [];
  const ids = new Set<string>();
  let model: ModelInfo | undefined;
  /** At each depth, the lane that made the latest call. */
  const callers = new Map<number, string | undefined>();

  function partOpenedBy(event: RunEvent, paired: Paired | undefined): Part | undefined {
    const { agent, lane, atMs, depth = 0 } = event;
    if (event.type === "tool-requested" && depth > 0) callers.set(depth, lane);
    const placed = {
      agent,
      lane,
      parentLane: callers.get(depth - 1),
      startMs: atMs,
      endMs: atMs,
      outline: { place: parts.length, events: [] },
    };
    if (event.type === "leg-started") {
      model = event.model;
      return { ...placed, lane: undefined, type: "message", role: "system", text: event.system, event };
    }
    if (event.type === "user-said") {
      const role = event.injected && lane === undefined ? "system" : "user";
      return { ...placed, type: "message", role, text: event.text, event };
    }
    if (event.type === "compacted") return { ...placed, type: "message", role: "system", text: "", event };
    if (paired?.request !== event) return undefined;
    if (paired.type === "call") {
      const { request, result, step } = paired;
      const [id, endMs] = [unused(ids, request), result?.atMs ?? atMs];
      const part: CallPart = { ...placed, endMs, type: "call", id, isAsked: Boolean(step), request, result };
      const asker = partOf.get(step);
      if (asker?.type === "model") asker.calls.push(part);
      return part;
    }
    const { outcome, request } = paired;
    if (!outcome) return undefined;
    const times = { startMs: Math.min(outcome.atMs, atMs + request.waitMs), endMs: outcome.atMs };
    return {
      ...placed,
      ...times,
      type: "model",
      model,
      instruction: request.instruction,
      outcome,
      calls: [],
    };
  }

  for (const [index, event] of events.entries()) {
    const part = partOpenedBy(event, owners[index]);
    if (!part) continue;
    starts.push(parts.length === 0 ? 0 : index);
    parts.push(part);
    if (part.type !== "message") partOf.set(owners[index], part);
  }
  // An outline has the events up to the next part's, so that the outlines keep the run's order between them.
  for (const [place, part] of parts.entries()) {
    const from = starts[place] ?? 0;
    if (part.type === "model") part.outline.asked = countHeld(part, parts);
    part.outline.events = events
      .slice(from, starts[place + 1])
      .map((event, offset) => outlineOf(event, part, partOf.get(owners[from + offset])));
  }
  return parts;
}

function unused(ids: Set<string>, { id: recorded, call }: EventOf<"tool-requested">): string {
  let id = recorded;
  for (let suffix = ""; id === "" || ids.has(id); suffix += "_") id = `call_${call}${suffix}`;
  ids.add(id);
  return id;
}

function countHeld({ outcome, outline }: ModelPart, parts: Part[]): number | undefined {
  const listed = outcome.type === "model-replied" ? outcome.calls : [];
  const spell = ({ id, tool, args }: ToolCall) => JSON.stringify([id, tool, args]);
  const firstOther = listed.findIndex((call, offset) => {
    const part = parts[outline.place + 1 + offset];
    return part?.type !== "call" || spell(part.request) !== spell(call);
  });
  return (firstOther < 0 ? listed.length : firstOther) || undefined;
}

/**
 * The event as it stands in the outline of `part`, where `owner` is the part that it belongs to. A provider's own
 * parts and a shortened transcript are large, and no verdict depends on them.
 */
function outlineOf(event: RunEvent, part: Part, owner: Part | undefined): object {
  switch (event.type) {
    case "leg-started":
      return { ...event, system: undefined };
    case "user-said":
      return { ...event, text: undefined };
    case "model-requested":
      return { ...event, shortened: undefined };
    case "model-replied": {
      if (owner !== part) return event;
      const skipped = event.calls.slice(part.outline.asked);
      return { ...event, text: undefined, charge: undefined, native: undefined, calls: skipped };
    }
    case "tool-requested":
      return { ...event, tool: undefined, args: isObject(event.args) ? undefined : event.args };
    case "tool-returned":
      if (owner?.type !== "call" || owner.result !== event) return event;
      // Where calls overlap, a result comes after another call's request. `textIn` is the place of its own call.
      return owner === part
        ? { ...event, text: undefined }
        : { ...event, text: null, textIn: owner.outline.place };
    default:
      return event;
  }
}

/** A trace that names no model is imported with this name. */
export function modelNameOf(model: ModelInfo | undefined): string | undefined {
  return model?.name === "unknown" ? undefined : model?.name;
}
