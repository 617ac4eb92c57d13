/**
 * A run cut into the parts that trace formats have a place for. Guards also read what they have none for, such
 * as checks, measures and tool kinds, so each part has an outline: its events, less what the format holds.
 */
import type { EventOf, RunEvent } from "../../trace/events.ts";
import { isObject } from "../../trace/json.ts";
import type { ModelInfo } from "../../trace/values.ts";

interface Placed {
  agent: string;
  lane: string | undefined;
  startMs: number;
  endMs: number;
  /** `asked` counts the call parts that follow a reply and belong to it. */
  outline: { place: number; asked?: number; events: object[] };
}

export interface MessagePart extends Placed {
  type: "message";
  /** Words that the loop put in the user's role are the system's, so that no reader takes them for a new turn. */
  role: "system" | "user";
  text: string;
  event: EventOf<"leg-started" | "user-said">;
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

type Lead = EventOf<"leg-started" | "user-said" | "model-replied" | "model-failed" | "tool-requested">;

const LEADS = new Set(["leg-started", "user-said", "model-replied", "model-failed", "tool-requested"]);

export function partsOf(events: readonly RunEvent[]): Part[] {
  const slices = slicesOf(events);
  const ids = new Set<string>();
  let model: ModelInfo | undefined;

  const parts = slices.map(({ lead, own }, place): Part => {
    const { agent, lane, atMs } = lead;
    const placed = { agent, lane, startMs: atMs, endMs: atMs, outline: { place, events: own } };
    switch (lead.type) {
      case "leg-started":
        model = lead.model;
        return {
          ...placed,
          lane: undefined,
          type: "message",
          role: "system",
          text: lead.system,
          event: lead,
        };
      case "user-said": {
        const role = lead.injected && lane === undefined ? "system" : "user";
        return { ...placed, type: "message", role, text: lead.text, event: lead };
      }
      case "tool-requested": {
        const result = own.find((event) => event.type === "tool-returned");
        const id = unused(ids, lead);
        return {
          ...placed,
          endMs: result?.atMs ?? atMs,
          type: "call",
          id,
          isAsked: false,
          request: lead,
          result,
        };
      }
      default: {
        const request = own.slice(0, own.indexOf(lead)).findLast((event) => event.type === "model-requested");
        const startMs = request ? Math.min(atMs, request.atMs + request.waitMs) : atMs;
        return {
          ...placed,
          startMs,
          type: "model",
          model,
          instruction: request?.instruction,
          outcome: lead,
          calls: [],
        };
      }
    }
  });
  joinCalls(parts);
  for (const [place, part] of parts.entries())
    part.outline.events = slices[place]?.own.map((event) => outlineOf(event, part)) ?? [];
  return parts;
}

/** Each slice has one lead, with the request before it and whatever follows it. */
function slicesOf(events: readonly RunEvent[]): { lead: Lead; own: RunEvent[] }[] {
  const leads = events.flatMap((event, index) => {
    if (!LEADS.has(event.type)) return [];
    const hasRequest = event.type.startsWith("model-") && events[index - 1]?.type === "model-requested";
    return [{ lead: event as Lead, from: index - Number(hasRequest) }];
  });
  return leads.map(({ lead, from }, place) => ({
    lead,
    own: events.slice(place === 0 ? 0 : from, leads[place + 1]?.from),
  }));
}

function unused(ids: Set<string>, { id: recorded, call }: EventOf<"tool-requested">): string {
  let id = recorded;
  for (let suffix = ""; id === "" || ids.has(id); suffix += "_") id = `call_${call}${suffix}`;
  ids.add(id);
  return id;
}

function joinCalls(parts: Part[]): void {
  let asker: ModelPart | undefined;
  for (const part of parts) {
    if (part.type !== "call") {
      asker = part.type === "model" ? part : undefined;
    } else if (asker?.outcome.type === "model-replied" && asker.calls.length < asker.outcome.calls.length) {
      asker.outline.asked = asker.calls.push(part);
      part.isAsked = true;
    }
  }
}

/** A provider's own parts and a shortened transcript are large, and no verdict depends on them. */
function outlineOf(event: RunEvent, part: Part): object {
  switch (event.type) {
    case "leg-started":
      return { ...event, system: undefined };
    case "user-said":
      return { ...event, text: undefined };
    case "model-requested":
      return { ...event, shortened: undefined };
    case "model-replied": {
      const skipped = event.calls.slice(part.outline.asked);
      return { ...event, text: undefined, charge: undefined, native: undefined, calls: skipped };
    }
    case "tool-requested":
      return { ...event, tool: undefined, args: isObject(event.args) ? undefined : event.args };
    case "tool-returned":
      return part.type === "call" && part.result === event ? { ...event, text: undefined } : event;
    default:
      return event;
  }
}

/** A trace that names no model is imported with this name. */
export function modelNameOf(model: ModelInfo | undefined): string | undefined {
  return model?.name === "unknown" ? undefined : model?.name;
}
